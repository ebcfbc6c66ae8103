"""Small random requests, over all the options, for `random_designs`."""

import math
import random
from dataclasses import replace
from pathlib import Path

import numpy as np
import shapely

from jigsaw_fab import Design, Fabrication
from jigsaw_fab.jobs.pictures import methods_for
from jigsaw_fab.machines.profile_files import builtin_profiles, load_profile
from jigsaw_fab.options.declaration import declared

FILLS = {"rectangle": 1, "ellipse": math.pi / 4, "heart": 0.65, "triangle": 0.5}  # of the bounding box
FIGURES = tuple(declared(Design)["whimsies"].type.choices)
WORDS = ("text:A", "text:Wo", "text:Bea", "text:LILY", "word:Max", "word:ZOË")
WHIMSIES = (FIGURES, FIGURES, WORDS, ("mixed:2", "animals:1", "people:2"))
PROFILES = [load_profile(name) for name in sorted(builtin_profiles())]
CUTTERS = [profile for profile in PROFILES if profile.cuts]
PRINTERS = [profile for profile in PROFILES if not profile.cuts]
LOCKS = ("classic", "classic", "wild", "dovetail", "heart", "none", "organic", "coral", "spiral")
LOGO = Path(__file__).parents[1] / "jigsaw_fab/artwork/figures/sea/anchor.svg"
ENGRAVINGS = ("text:For Rosa", "text:Anna & Ben\\n2027", "text:1948@30%,40%,8,20", f"{LOGO}@60%,50%,25")


def random_design(rng: random.Random, seed: int, folder: Path) -> Design:
    """A drawing that it names is written to the folder."""
    kind = rng.choices(["jigsaw", "board", "drawn"], [6, 1.5, 2.5])[0]
    design = _board(rng) if kind == "board" else _drawn(rng, folder) if kind == "drawn" else _jigsaw(rng)
    front, back = (rng.sample(ENGRAVINGS, rng.random() < 0.15) for _ in range(2))
    return replace(design, engrave=tuple(front), engrave_back=tuple(back), seed=seed)


def _board(rng: random.Random) -> Design:
    return Design(
        layout="board",
        whimsies=tuple(rng.choice(kind) for kind in rng.sample(WHIMSIES, rng.choice([0, 1, 1, 1, 2]))),
        pegs=rng.choice([None, None, 4, 6]),
        size=rng.choice([None, None, None, 250, (300, 200)]),
        outline=rng.choice([None, None, None, "ellipse", "heart"]),
        edge=rng.choice(["straight"] * 5 + ["wavy"]),
    )


def _drawn(rng: random.Random, folder: Path) -> Design:
    regions = rng.randint(3, 12)
    (folder / "cuts.svg").write_text(island(rng, regions), encoding="utf-8")
    return Design(
        cuts=folder / "cuts.svg",
        size=rng.choice([None, None, 120, 300]),
        lock=rng.choice([None, None, rng.choice(LOCKS)]),
        pieces=rng.choice([None, None, None, 2 * regions + 4]),
        whimsies=rng.choice([()] * 9 + [rng.choice(FIGURES)]),
    )


def island(rng: random.Random, regions: int, style: str | None = None) -> str:
    """An SVG of warped cells, 200 mm wide: as lines, or as shapes that are true, traced or parted by gaps."""
    noise, style = (
        np.random.default_rng(rng.getrandbits(32)),
        style or rng.choice(["lines", "shapes", "traced", "parted"]),
    )
    land = shapely.box(10, 10, 190, 130).buffer(-(corner := rng.choice([0, 20, 55]))).buffer(corner)
    sites = shapely.multipoints(noise.uniform((20, 20), (180, 120), (regions, 2)))
    cells = shapely.get_parts(shapely.voronoi_polygons(sites, extend_to=land.buffer(50))) & land
    cells, phases = shapely.segmentize(cells[shapely.area(cells) > 0], 1.5), noise.uniform(0, 7, (2, 2))

    paths = []
    for number, cell in enumerate(cells):
        drawn = cell.buffer(-0.4, join_style="mitre").segmentize(1.5) if style == "parted" else cell
        xy = shapely.get_coordinates(drawn)[:-1]
        xy += 4 * np.sin(xy[:, ::-1] / 13 + phases[0]) + 0.6 * np.sin(xy[:, ::-1] / 3 + phases[1])
        xy += noise.normal(0, 0.04, xy.shape) * (style == "traced")
        points = " ".join(f"{x:.3f},{y:.3f}" for x, y in xy)
        paint = 'fill="none" stroke="black"' if style == "lines" else f'fill="#{rng.getrandbits(24):06X}"'
        paths.append(f'<polygon id="Shire-{number}" points="{points}" {paint}/>')
    page = 'width="200mm" height="140mm" viewBox="0 0 200 140"'
    return f'<svg xmlns="http://www.w3.org/2000/svg" {page}>{"".join(paths)}</svg>'


def _jigsaw(rng: random.Random) -> Design:
    layout = rng.choice(["grid", "hex", "rings", "voronoi", "sierpinski"])
    outline, aspect = rng.choice(list(FILLS)), rng.choice([0.75, 1, 1.33, 1.5, 2])
    whimsies = [rng.choice(kind) for kind in rng.sample(WHIMSIES, rng.choice([0, 0, 0, 0, 1, 1, 2]))]
    pieces = rng.randint(4, 18) + 12 * len(whimsies)
    # At the largest pitch a puzzle outgrows most beds, and is split.
    pitch = rng.choice([20, 20, 25, 25, 40, 80])
    height = pitch * math.sqrt(pieces / FILLS[outline] / aspect)
    return Design(
        size=(round(aspect * height), round(height)),
        pieces=pieces,
        exact=layout == "voronoi" and rng.random() < 0.3,
        layout=layout,
        lock=rng.choice(LOCKS),
        edge=rng.choice(["straight"] * 5 + ["wavy", "disguised", "disguised", "infinite"]),
        outline=rng.choice(FIGURES) if (is_figure := rng.random() < 0.03) else outline,
        corner_radius=rng.choice([0, 0, 5]) if outline == "rectangle" and not is_figure else 0,
        follow_picture=rng.random() < 0.15,
        follow_detail=layout == "voronoi" and rng.random() < 0.1,
        whimsies=tuple(whimsies),
        spare=rng.choice([()] * 7 + [f"50%,60%,{0.7 * pitch:.0f}"]),
        knob_size=rng.choice([None, None, None, 0.6, 1.4]),
        irregularity=rng.choice([0, 0.5, 0.5, 1]),
        double_sided=rng.random() < 0.25,
    )


def random_fabrication(rng: random.Random, *more_formats: str, has_photo: bool) -> Fabrication:
    """For a cutter, whose files can be checked, and sometimes for a printer too."""
    cutter, printer = rng.choice(CUTTERS), rng.choice(PRINTERS) if rng.random() < 0.2 else None
    formats = ["svg", "dxf", *more_formats]
    formats += rng.choice([[], [], [], [], [], ["pdf"], ["eps"]])
    formats += [rng.choice(["stl", "3mf", "step"])] if printer else []
    formats += ["photo"] * has_photo
    ways = [way for profile in filter(None, (cutter, printer)) for way in methods_for(profile)]
    way = rng.choice(ways) if has_photo else None
    # A way is for machines that can all do it, and a lithophane is never STEP.
    machines = [profile for profile in filter(None, (cutter, printer)) if not way or way in methods_for(profile)]
    if way == "lithophane":
        formats = ["stl", *more_formats]
    elif printer not in machines:
        formats = [name for name in formats if name not in ("stl", "3mf", "step")]
    burns = cutter in machines and cutter.can.burns
    return Fabrication(
        profiles=tuple(profile.name for profile in machines),
        picture=way,
        formats=",".join(formats),
        arrange=rng.choice([None, None, None, None, "spread"]),
        kerf=rng.choice([None, None, None, 0, 0.08, 0.35]) if burns else None,
        gap=rng.choice([None, None, None, 0.1, 0.3]),
        thickness=rng.choice([None, None, 2, 6]),
        bridges=rng.choice([None, None, None, 0.3, 1.5]) if cutter.can.steers and not cutter.closed_paths else None,
        mirror_cut=rng.choice([None, None, True]),
        tray=rng.choice([None] * 10 + [True, True, False]),
        keep_grain=rng.choice([None, None, True]),
        stock=rng.choice([None] * 7 + [(300, 200)]) if cutter in machines else None,
        packaging=rng.random() < 0.04,
        chamfer=rng.choice([None, 0.4]) if printer in machines else None,
        labels=rng.choice([None] * 10 + [True, True, False]),
    )

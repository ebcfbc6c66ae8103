"""What an order's papers say, from the parts that its machine makes. Their writers are slow to load."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from PIL import Image

from jigsaw_fab.fabricate.paper.preview import render_preview
from jigsaw_fab.formats.paperwork.order import Offer, Order, measures_of
from jigsaw_fab.jobs.assembly_views import view_of
from jigsaw_fab.jobs.estimates import machine_report
from jigsaw_fab.jobs.loads import least_box
from jigsaw_fab.jobs.machine_job import MachineJob
from jigsaw_fab.jobs.previews import empty_scene, scene_of
from jigsaw_fab.machines.shop import Shop
from jigsaw_fab.messages import counted, listed
from jigsaw_fab.options.fabrication import PAPERS

_DENSITY, _MOST_PX = 10, 6000  # pixels to a millimetre of the poster, and along its longer side
_PROOF_PX = 1900  # along its longer side: 175 dpi on A4. With more, the cuts would be too fine to see
_MOST_KINDS = 8  # of puzzle, that a quote lists
_VIEW_PX = 1300  # the same, for what shares a page


@dataclass(frozen=True)
class Paperwork:
    work: MachineJob
    is_one_of_many: bool = False  # so its title does not stand for them all

    @cached_property
    def order(self) -> Order:
        work, saved = self.work, self.work.job.saved
        shop = work.machine.shop or Shop()
        return Order(
            title="" if self.is_one_of_many else work.settings.title or "",
            font=saved.font,
            picture=picture_to_solve_from(work, min(round(_DENSITY * max(saved.plan.size)), _MOST_PX)),
            pieces=work.job.pieces_to_place,
            size=saved.plan.size,
            facts=", ".join(facts_of(work)),
            lid_area=math.prod(inside_of_box(work)[:2]),
            warnings=[each for part in work.parts for each in part.warnings],
            reference=saved.fingerprint,
            paper=PAPERS[work.settings.paper or ("letter" if shop.market == "us" else "a4")],
            shop=shop,
        )

    @cached_property
    def front(self) -> Image.Image:
        return render_preview(scene_of(self.work)._replace(rings=()), _PROOF_PX)

    def write_poster(self, path: Path) -> None:
        from jigsaw_fab.formats.paperwork.proof import write_poster

        write_poster(path, self.order)

    def write_lid(self, path: Path) -> None:
        from jigsaw_fab.formats.paperwork.lid import write_lid

        write_lid(path, self.order)

    def write_proof(self, path: Path) -> None:
        from jigsaw_fab.formats.paperwork.proof import write_proof

        work, views = self.work, {"The front": self.front}
        if (back := scene_of(work, is_back=True)).picture or back.engraved or work.settings.magnets:
            views["The back"] = render_preview(back, _PROOF_PX)
        if tray := empty_scene(work):
            views["Under the pieces"] = render_preview(tray, _VIEW_PX, with_cuts=False)
        for name, members in work.assemblies.items():
            if members[0].part.level is None:  # or else the front shows it
                views[f"The {name}"] = view_of(members, work.method, _VIEW_PX)
        write_proof(path, self.order, views)

    def write_quote(self, path: Path, works: Sequence[MachineJob]) -> None:
        """Each machine is one way to make it."""
        from jigsaw_fab.formats.paperwork.quote import write_quote

        write_quote(path, self.order, self.front, [_offer(each) for each in works])


def _offer(work: MachineJob) -> Offer:
    kinds = Counter(", ".join(facts_of(each)) for each in work.puzzles)
    details = [f"{count} × " * (len(work.puzzles) > 1) + facts for facts, count in kinds.most_common(_MOST_KINDS)]
    details += [f"and {counted(len(kinds) - _MOST_KINDS, 'other kind')}"] * (len(kinds) > _MOST_KINDS)
    way = "laser-cut" if work.profile.can.burns else "cut" if work.profile.cuts else "3D-printed"
    return Offer(counted(len(work.puzzles), f"{way} jigsaw puzzle"), details, machine_report(work).price or 0)


def facts_of(work: MachineJob) -> Iterator[str]:
    yield counted(work.job.pieces_to_place, "piece")
    yield measures_of(work.job.saved.plan.size)
    height = work.puzzle.measures.get("height_mm")
    yield f"{height:g} mm high" if height else f"{work.puzzle.profile.thickness:g} mm thick"
    if extras := [each.noun for each in work.extras if each.noun]:
        yield f"with {listed(extras, 'and')}"


def inside_of_box(work: MachineJob) -> tuple[float, float, float]:
    boxes = [part.measures["box_inside_mm"] for part in work.parts if "box_inside_mm" in part.measures]
    return boxes[0] if boxes else least_box(work.parts)


def picture_to_solve_from(work: MachineJob, longest_px: int) -> Image.Image:
    """Without a picture, that takes the cuts."""
    scene = scene_of(work)._replace(surround=(), rings=(), cover=(), is_lit=False)
    if scene.picture:
        return render_preview(scene._replace(tiling=work.job.saved.tiling), longest_px, with_cuts=False)
    return render_preview(scene, min(longest_px, _PROOF_PX))

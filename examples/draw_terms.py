"""Draw the manual's pictures of kerf, wall and grip. Run it as `python examples/draw_terms.py`."""

from pathlib import Path

import shapely
from shapely import affinity

IMAGES = Path(__file__).parents[1] / "docs/images"
PAGE = 900, 330  # pixels, with y down
PALE, DARK, BURN, MARK = "#EBCB9B", "#CF9A62", "#3A2A20", "#C0261B"
HEAD, FILLET = 38, 14  # radii of a knob
SIDE = 130  # a joint's picture reaches this far to each side of its seam
KERF, GAP = 12, 3


def joint(neck: float = 40) -> tuple[shapely.Polygon, shapely.Polygon]:
    """Two pieces that meet on x = 0. The knob points right, and has its head at x = 62."""
    stem = shapely.box(0, -neck / 2, 62, neck / 2)
    knobbed = shapely.union_all([shapely.box(-SIDE, -95, 0, 95), stem, shapely.Point(62, 0).buffer(HEAD)])
    left = knobbed.buffer(FILLET).buffer(-FILLET)
    return left, shapely.box(0, -95, SIDE, 95) - left.buffer(0.01)


def with_play(play: float, neck: float = 40) -> tuple[shapely.Polygon, shapely.Polygon]:
    left, right = joint(neck)
    return left - right.buffer(play / 2), right - left.buffer(play / 2)


def shape(polygon: shapely.Polygon, fill: str, shift: float = 0) -> str:
    outline = affinity.translate(polygon, shift).simplify(0.05).exterior
    points = " ".join(f"{x:.1f},{y:.1f}" for x, y in outline.coords)
    return f'<polygon points="{points}" fill="{fill}" stroke="{BURN}" stroke-width="0.7"/>'


def words(x: float, y: float, text: str, color: str = BURN, anchor: str = "middle") -> str:
    return f'<text x="{x}" y="{y}" fill="{color}" text-anchor="{anchor}">{text}</text>'


def line(*points: tuple[float, float], dashes: str = "none") -> str:
    data = " ".join(f"{x},{y}" for x, y in points)
    return f'<polyline points="{data}" fill="none" stroke="{MARK}" stroke-width="2" stroke-dasharray="{dashes}"/>'


def across(x: float, y: float, width: float, name: str) -> str:
    """A level distance, named above."""
    left, right = x - width / 2, x + width / 2
    return line((left, y + 12), (left, y), (right, y), (right, y + 12)) + words(x, y - 8, name, MARK)


def upright(x: float, top: float, bottom: float, name: str) -> str:
    """An upright distance, named on its right."""
    ticks = line((x - 6, top), (x + 6, top)) + line((x - 6, bottom), (x + 6, bottom))
    return ticks + line((x, top), (x, bottom)) + words(x + 12, (top + bottom) / 2 + 6, name, MARK, "start")


def panel(middle: float, parts: list[str], *caption: str) -> str:
    lines = [words(0, 132 + 24 * row, text) for row, text in enumerate(caption)]
    return f'<g transform="translate({middle} 150)">{"".join(parts + lines)}</g>'


def kerf() -> list[str]:
    loose, snug = with_play(KERF), with_play(GAP)
    burnt = shape(shapely.box(-SIDE, -95, SIDE, 95), BURN)
    shared = [burnt, shape(loose[0], PALE), shape(loose[1], DARK), across(0, -112, KERF, "kerf")]
    closed = [shape(snug[0], PALE), shape(snug[1], DARK), across(0, -112, GAP, "gap")]
    return [
        panel(230, shared, "Assembled: one cut parts both pieces,", "and its width is their play"),
        panel(670, closed, "Spread: each piece is cut by itself, a little", "larger, so the play is what you ask for"),
    ]


def wall() -> list[str]:
    finger = shapely.LineString([(-10, 0), (110, 0)]).buffer(11)
    limbed = (shapely.box(-SIDE, -95, 0, 95) | finger).buffer(FILLET).buffer(-FILLET)
    neck = [shape(joint()[0], PALE), upright(18, -20, 20, "neck")]
    limb = [shape(limbed, PALE), line((60, -11), (135, -11), dashes="4"), line((60, 11), (135, 11), dashes="4")]
    return [
        panel(230, neck, "If a neck is too thin, the knob snaps off"),
        panel(670, [*limb, upright(135, -11, 11, "limb")], "If a limb is too thin, it burns or breaks"),
    ]


def grip() -> list[str]:
    def marked(neck: float, pull: float) -> list[str]:
        left, right = with_play(8, neck)
        reach = SIDE + pull + 16
        guides = [line((18, -level), (reach, -level), dashes="4") for level in (HEAD, neck / 2)]
        return [shape(left, PALE), shape(right, DARK, pull), *guides, upright(reach, -HEAD, -neck / 2, "grip")]

    return [
        panel(190, marked(36, 0), "More grip than play: it holds"),
        panel(600, marked(66, 45), "Less grip than play: it pulls out"),
    ]


def main() -> None:
    width, height = PAGE
    for drawing in (kerf, wall, grip):
        page = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}"'
        head = f'{page} font-family="sans-serif" font-size="17"><rect width="100%" height="100%" fill="white"/>'
        (IMAGES / f"{drawing.__name__}.svg").write_text("\n".join([head, *drawing(), "</svg>\n"]), encoding="utf-8")


if __name__ == "__main__":
    main()

"""An SVG drawing as pixels. resvg does the cascade, clips, masks and text."""

import io
import json
import math
import re
import subprocess
import sys
from collections.abc import Iterable, Iterator, Sequence
from importlib.resources import files
from itertools import product
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from jigsaw_fab.artwork.svg.render_copy import SVG, prepare
from jigsaw_fab.artwork.svg.tree import read_tree, tag_of
from jigsaw_fab.errors import InputError
from jigsaw_fab.geometry.parallel import on_all_cores

Pixels = NDArray[np.uint8]

PX_PER_INCH = 96
LOWEST = 8  # painted elements that can be hidden one by one: a background is among them
_PX_PER_UNIT = {"": 1, "px": 1, "in": 96, "cm": 96 / 2.54, "mm": 96 / 25.4, "pt": 96 / 72, "pc": 16}
_LENGTH = re.compile(r"\s*\+?(\d*\.?\d+(?:[eE][-+]?\d+)?)\s*(|px|in|cm|mm|pt|pc)\s*")
_WINDOW = 1000.0  # px each way, for a drawing that has no page
_SIDES = 1e-6, 1e9  # px: the least and the most that the renderer's numbers can hold
_PAINTED = ("path", "rect", "circle", "ellipse", "line", "polyline", "polygon", "text", "image")
_GROUPS = ("svg", "g", "a", "switch")
_WORTH_HALVING = 5e6  # pixels
_PATIENCE = 120  # seconds
_RANK = "data-paint-rank"
_NO_FILTERS = "*{filter:none !important}"  # a shadow or a glow is no part of a shape
_LAST_FONT = "Bitstream Vera Sans"  # it comes with ReportLab, so text is drawn on a computer with no fonts too


class Viewport(NamedTuple):
    """A part of a drawing, in CSS pixels from the page's top left."""

    left: float
    top: float
    width: float
    height: float

    def pixel(self, pixels: int) -> float:
        """The side of one, with that many along the longer side."""
        return max(self.width, self.height) / pixels


class Renderer:
    def __init__(self, data: bytes, name: str) -> None:
        root = read_tree(data, name)
        self.name = name
        self.missing = prepare(root, name)
        self.has_text = any("".join(text.itertext()).strip() for text in root.iter(SVG + "text"))
        size = _page_size(root)
        self.has_page = size is not None
        self.page = Viewport(0, 0, *(size or (_WINDOW, _WINDOW)))
        ids = {node.get("id"): node for node in root.iter()}
        painted = list(dict.fromkeys(_in_paint_order(root, ids)))
        self.ranks = range(min(len(painted), LOWEST + 1))
        for rank, node in enumerate(painted):
            node.set(_RANK, str(min(rank, LOWEST)))
        root.attrib.update(x="0", y="0", width=str(self.page.width), height=str(self.page.height))
        root.set("style", f"overflow:visible !important;{root.get('style', '')}")
        self._text = ElementTree.tostring(root, encoding="unicode")
        self.has_strokes = "stroke" in self._text

    def render(
        self, frame: Viewport, pixels: int, *, hidden: Iterable[int] = (), css: str = "", has_effects: bool = False
    ) -> Pixels:
        """Rows of RGBA from the top, with that many pixels along the longer side, and without those ranks."""
        [image] = self.renders(frame, pixels, [css], hidden=hidden, has_effects=has_effects)
        return image

    def renders(
        self, frame: Viewport, pixels: int, styles: Sequence[str], *, hidden: Iterable[int], has_effects: bool = False
    ) -> Iterator[Pixels]:
        """One in each style. They are drawn side by side, and unpacked as they are asked for."""
        pixel = frame.pixel(pixels)
        columns, rows = (max(1, round(side / pixel)) for side in (frame.width, frame.height))
        hiding = "".join(f'[{_RANK}="{rank}"]{{display:none !important}}' for rank in hidden)

        def band(css: str, within: NDArray[np.int_]) -> bytes:
            view = f"{frame.left} {frame.top + within[0] * pixel} {columns * pixel} {len(within) * pixel}"
            page = f'<svg xmlns="{SVG[1:-1]}" width="{columns}" height="{len(within)}" viewBox="{view}">'
            return self._png(f"{page}{self._text}</svg>", _NO_FILTERS * (not has_effects) + hiding + css)

        # Most of a large picture's time goes on packing it as a PNG, which resvg does on one core.
        bands = np.array_split(np.arange(rows), 2 if columns * rows > _WORTH_HALVING and not has_effects else 1)
        pngs = iter(list(on_all_cores(lambda each: band(*each), list(product(styles, bands)))))
        for _ in styles:
            yield np.concatenate([Image.open(io.BytesIO(next(pngs))).convert("RGBA") for _ in bands])

    def _png(self, svg: str, css: str) -> bytes:
        return self._resvg(
            svg_string=svg,
            dpi=PX_PER_INCH,
            style_sheet=css,
            skip_system_fonts=not self.has_text,
            font_files=[str(files("reportlab") / "fonts" / font) for font in ("Vera.ttf", "VeraBd.ttf")],
            serif_family=_LAST_FONT,
            languages=["en"],
        )

    def _resvg(self, **arguments: object) -> bytes:
        command = [sys.executable, "-P", str(Path(__file__).with_name("resvg_child.py"))]
        try:
            done = subprocess.run(command, input=json.dumps(arguments).encode(), capture_output=True, timeout=_PATIENCE)
        except subprocess.TimeoutExpired:
            raise InputError(f"{self.name} takes over {_PATIENCE} seconds to draw. Simplify the drawing.") from None
        if done.returncode:
            cause = done.stdout.decode(errors="replace") or "the renderer stopped at it"
            raise InputError(f"{self.name} cannot be drawn: {cause}.\nSave it again as plain SVG.")
        return done.stdout


def _page_size(root: ElementTree.Element) -> tuple[float, float] | None:
    width, height = (_pixels(root.get(side, "")) for side in ("width", "height"))
    view = [_pixels(number) for number in re.split(r"[\s,]+", root.get("viewBox", "").strip())[2:]]
    if width and height:
        return width, height
    if len(view) != 2 or not all(view):
        return None
    scale = width / view[0] or height / view[1] or 1
    return scale * view[0], scale * view[1]


def _pixels(length: str) -> float:
    """0 unless the length is absolute, and of a size that can be drawn."""
    found = _LENGTH.fullmatch(length)
    value = float(found[1]) * _PX_PER_UNIT[found[2]] if found else math.nan
    return value if _SIDES[0] < value < _SIDES[1] else 0


def _in_paint_order(
    node: ElementTree.Element, ids: dict[str | None, ElementTree.Element]
) -> Iterator[ElementTree.Element]:
    if tag_of(node) in _PAINTED:
        yield node
    parts = list(node) if tag_of(node) in _GROUPS else []
    if tag_of(node) == "use":
        originals = [ids[link[1:]] for key, link in node.items() if key.endswith("href") and link[1:] in ids]
        parts = [part for each in originals for part in (each if tag_of(each) == "symbol" else [each])]
    for part in parts:
        yield from _in_paint_order(part, ids)

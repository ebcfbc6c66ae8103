"""What `--whimsy` asks for: a figure or a word, and perhaps its place."""

import itertools
import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

import shapely

from jigsaw_fab.artwork.figures.themes import theme_names
from jigsaw_fab.artwork.figures.words import in_one_piece, with_marks_seated
from jigsaw_fab.artwork.fonts import font_named
from jigsaw_fab.artwork.trace.silhouette import Silhouette, silhouette_of
from jigsaw_fab.catalogue import builtin_figures
from jigsaw_fab.errors import InputError, suggest
from jigsaw_fab.geometry.areas import filled, opened, polygons_of, sides_of, transformed, without_holes
from jigsaw_fab.geometry.polylines import to_xy
from jigsaw_fab.messages import option_ref, typed_or_shown
from jigsaw_fab.options.units import parse_share
from jigsaw_fab.options.values import split_place

TEXT, WORD = "text:", "word:"  # a piece a letter; and all in one piece
_LONGEST_WORD = 40
_FIGURE_PX = 1200  # along a drawing's longer side: a twentieth of a millimetre on a figure of 60
_RIM = 0.004  # of a figure's size: a marking stops this far short of the edge, so that it takes no bite
_WIDEST_STROKE = 0.025  # of that size
_FLATNESS = 0.012  # hundredths of a built-in figure's size
_ANGLE = re.compile(r"([-+]?\d{1,3}(\.\d*)?)?")


@dataclass(frozen=True)
class Figure:
    """Its shapes are of size 1: a figure's longer side, or the height of a capital."""

    what: str  # as it is asked for, without a place
    name: str
    shapes: tuple[shapely.Geometry, ...]  # one piece each; a space in a word is empty
    place: tuple[str, str] | None = None  # of its middle from the left and the top, as typed
    size: str = ""  # as typed
    angle_deg: float | None = None
    notices: tuple[str, ...] = ()
    divisions: shapely.Geometry | None = None  # lines at which it is cut into pieces, if it is large
    is_built_in: bool = False  # so its every wiggle is meant

    @property
    def is_word(self) -> bool:
        return is_lettering(self.what)

    def middle_on(self, area: shapely.Geometry, noun: str) -> complex:
        """Its place, on a puzzle whose bounds start at the origin. The noun is what a refusal calls it."""
        assert self.place
        _, _, width, height = area.bounds
        x, y = (parse_share(*each, f"The {noun}'s place") for each in zip(self.place, (width, height), strict=True))
        return complex(x, height - y)

    def asked_size(self, area: shapely.Geometry, noun: str) -> float:
        """0 if none was given."""
        return parse_share(self.size, max(area.bounds), f"The {noun}'s size") if self.size else 0


def notices_of(figures: Iterable[Figure]) -> tuple[str, ...]:
    """Each once, though a drawing may be used many times."""
    return tuple(dict.fromkeys(notice for figure in figures for notice in figure.notices))


def is_lettering(request: str) -> bool:
    return request.lower().startswith((TEXT, WORD))


def load_figure(request: str, files: Mapping[str, bytes] = {}, font: str | None = None) -> Figure:
    """`NAME`, `FILE`, `text:WORD` or `word:WORD`, and perhaps a place. It reads only the files given."""
    what, place = (request, "") if request in files else split_place(request)
    placing = read_place(place, request, "whimsies")
    return replace(_word(what, files, font) if is_lettering(what) else _drawn(what.strip(), files), **placing)


def read_place(place: str, request: str, option: str) -> dict[str, Any]:
    """`@X,Y[,SIZE[,ANGLE]]`, as the fields of a figure."""
    fields = [field.strip() for field in place[1:].split(",")]
    x, y, size, angle, *extra = fields + [""] * (4 - len(fields))
    if extra or bool(x) != bool(y) or not _ANGLE.fullmatch(angle):
        raise InputError(
            f"{option_ref(option)} '{request}' has a place that cannot be read.\n"
            + typed_or_shown(
                "Write NAME@X,Y,SIZE,ANGLE with decimal points, not decimal commas; the last two may be left out."
            )
        )
    return {"place": (x, y) if x else None, "size": size, "angle_deg": float(angle) if angle else None}


def _word(what: str, files: Mapping[str, bytes], font: str | None) -> Figure:
    from jigsaw_fab.artwork.letters import letter_shapes  # fonts are slow to load

    text = unicodedata.normalize("NFC", what[len(TEXT) :].strip()).replace("\t", " ")
    if len(lines := text.splitlines()) > 1:
        each = " and ".join(option_ref("whimsies", what[: len(TEXT)] + line.strip()) for line in (lines[0], lines[-1]))
        raise InputError(
            "A word that is cut out cannot have a line break.\n"
            f"Ask for each line by itself{typed_or_shown(f', as in {each}')}."
        )
    face = font_named(font, files, to_cut_out=True)
    shapes = letter_shapes(text, face) if len(text) <= _LONGEST_WORD else []
    if all(shape.is_empty for shape in shapes):
        raise InputError(f"A word that is cut out needs from 1 to {_LONGEST_WORD} letters.", field="whimsies")
    if what.lower().startswith(WORD):
        return Figure(what, text, (in_one_piece(shapes, flows=face.flows),))
    if face.flows:  # its letters would look broken apart, so each word is a piece
        runs = itertools.groupby(shapes, lambda shape: shape.is_empty)
        shapes = [next(run) if is_space else in_one_piece(list(run), flows=True) for is_space, run in runs]
    return Figure(what, text, tuple(map(with_marks_seated, shapes)))


def _drawn(what: str, files: Mapping[str, bytes]) -> Figure:
    known = builtin_figures()
    if what in files:
        return _from_silhouette(what, silhouette_of(files[what], what, _FIGURE_PX, is_divided=True))
    if path := known.get(what.lower()):
        return _built_in(path)
    theme, colon, count = what.partition(":")
    if colon and count.strip().isdecimal():
        raise InputError(f"There is no theme '{theme}'. {suggest(theme, theme_names())}", field="whimsies")
    raise InputError(
        f"There is no figure '{what}'. {suggest(what, known)}" + typed_or_shown(f"\nFor letters, write {TEXT}{what}."),
        field="whimsies",
    )


@cache
def _built_in(path: Path) -> Figure:
    """Each is one even-odd path, and perhaps a stroked one. That is quicker and truer to read than to render."""
    from jigsaw_fab.artwork.svg.lines import read_svg  # slow to load

    lines = read_svg(path.read_bytes(), path.name, unit=1).lines
    area = filled([line.points for line in lines if not line.is_stroked], even_odd=True).simplify(_FLATNESS)
    divisions = shapely.MultiLineString([to_xy(line.points) for line in lines if line.is_stroked])
    return replace(_from_silhouette(path.stem, Silhouette(area, path.name, divisions=divisions)), is_built_in=True)


def _from_silhouette(what: str, silhouette: Silhouette) -> Figure:
    """Its markings become holes, which are engraved."""
    area = silhouette.area
    size = max(sides_of(area))
    if (
        silhouette.divisions and silhouette.markings is not None
    ):  # a stroke that runs on past the edge is no part of the figure
        stubs = polygons_of(area - opened(area, _WIDEST_STROKE * size).buffer(_RIM * size / 10))
        area -= shapely.union_all([each for each in stubs if each.dwithin(silhouette.divisions, _RIM * size)])
    if silhouette.markings:
        area -= silhouette.markings & area.buffer(-_RIM * size)
    shape, divisions = (transformed(each, turn=1 / size) if each else None for each in (area, silhouette.divisions))
    return Figure(what, Path(what).stem, (shape,), notices=silhouette.notices, divisions=divisions)


def figure_outline(name: str) -> Silhouette | None:
    """A built-in figure as a puzzle's shape, without its markings."""
    path = builtin_figures().get(name.strip().lower())
    return Silhouette(without_holes(_built_in(path).shapes[0]), path.stem) if path else None

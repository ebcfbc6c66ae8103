"""The files and figures that a design draws on. They are read first, so that a puzzle can keep them."""

import itertools
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import shapely

from jigsaw_fab.artwork.cuts.cut_file import LARGEST_CUT_FILES
from jigsaw_fab.artwork.figures.figure import Figure, figure_outline, is_lettering, load_figure
from jigsaw_fab.artwork.figures.themes import ThemeRequest, read_theme_request, theme_names
from jigsaw_fab.artwork.fonts import font_named
from jigsaw_fab.artwork.models.model import Model
from jigsaw_fab.artwork.models.reading import read_model
from jigsaw_fab.artwork.photos.photo import Photo
from jigsaw_fab.artwork.photos.privacy import without_metadata
from jigsaw_fab.artwork.trace.silhouette import Silhouette, silhouette_of
from jigsaw_fab.design.guides.keep_outs import KeepOutRequest, read_keep_out_request
from jigsaw_fab.design.outlines import OUTLINES
from jigsaw_fab.errors import InputError
from jigsaw_fab.files import LARGEST_FILE, is_file, read_file
from jigsaw_fab.geometry.areas import polygons_of, without_holes
from jigsaw_fab.geometry.curve import Curve
from jigsaw_fab.messages import option_ref
from jigsaw_fab.options.declaration import Option, declared
from jigsaw_fab.options.design import SUBJECT, Design, Request, is_subject
from jigsaw_fab.options.keep_outs import KeepOuts, parse_circle
from jigsaw_fab.options.values import File, Inscriptions, split_place

if TYPE_CHECKING:
    from jigsaw_fab.artwork.cuts.imported import ImportedCuts

Files = Mapping[str, bytes]
"""By the names that a request has for them."""

_OWN_SHAPE = "model.step"
_LOW = 0.01  # of a model's height
_WHOLE, _SOLID = 0.9999, 0.95  # of its bounds: without its holes, and with them


@dataclass(frozen=True)
class Sources:
    photo: Photo | None = None
    silhouette: Silhouette | None = None
    cut_out: bool = False  # the silhouette is the photo's own, so the two must stay in register
    figures: tuple[Figure, ...] = ()
    themes: tuple[ThemeRequest, ...] = ()
    cuts: "ImportedCuts | None" = None
    model: Model | None = None
    is_model_outlined: bool = False  # the silhouette is its footprint
    keeps_model_size: bool = False
    lost_pieces: Mapping[str, Curve] = field(default_factory=dict)  # by id
    keep_out: KeepOutRequest = field(default_factory=KeepOutRequest)


def gather(design: Design, locate: Callable[[str], Path] = Path, present: Files | None = None) -> tuple[Design, Files]:
    """Read every file that the design names. It comes back with the files' own names in place of their paths."""
    files = dict(present or {})
    renamed: dict[str, Any] = {}
    if not isinstance(design.model, str | Path | None):
        from jigsaw_fab.artwork.models.solids import as_step  # it is slow to load

        files[_OWN_SHAPE], renamed["model"], design = as_step(design.model), _OWN_SHAPE, replace(design, model=None)
    for name, option in declared(Design).items():
        if isinstance(option.type, File) and (value := option.read(getattr(design, name))):
            entries = [_gathered(entry, option, files, locate) for entry in (value if option.type.repeats else [value])]
            renamed[name] = tuple(entries) if option.type.repeats else entries[0]
    return replace(design, **renamed), files


def _gathered(entry: str, option: Option, files: dict[str, bytes], locate: Callable[[str], Path]) -> str:
    assert isinstance(option.type, File)
    if isinstance(option.type, KeepOuts) and parse_circle(entry, option_ref(option.name)):
        return entry
    what, place = split_place(entry) if option.type.repeats and not is_file(locate(entry)) else (entry, "")
    path, word = locate(what.strip() if option.type.repeats else what), what.strip().lower()
    is_themed = option.type.repeats and word.partition(":")[0] in theme_names() and not is_file(path)
    takes_words = bool(option.type.choices) or isinstance(option.type, Inscriptions)
    is_word = (
        is_themed
        or is_subject(word)
        or word in option.type.choices
        or is_lettering(word)
        or not (path.suffix or is_file(path))
    )
    if takes_words and is_word:
        return entry
    largest = LARGEST_CUT_FILES.get(path.suffix.lower(), LARGEST_FILE)
    data = read_file(path, "drawing" if ".svg" in option.type.endings else option.label.lower(), largest)
    files[name := free_name(path.name, data, files)] = data
    return name + place


def free_name(wanted: str, data: bytes, files: Files) -> str:
    """That name, unless another file has it."""
    path = Path(os.fsencode(wanted).decode(errors="replace"))
    names = (path.name if number == 1 else f"{path.stem}-{number}{path.suffix}" for number in itertools.count(1))
    return next(name for name in names if files.get(name, data) == data)


def load_sources(
    request: Request, files: Files, photo: Photo | None = None, subject: Callable[[], shapely.Geometry] | None = None
) -> Sources:
    """No other file is opened, whatever the request names. `subject` finds the photo's, in shares of it."""
    outline, font = request.outline, request.font
    drawn_outline = outline if Path(outline or "").suffix and not request.has_subject_outline else None
    if request.zoom != 1 and (photo is None or request.has_subject_outline):
        raise InputError(f"{option_ref('zoom')} needs a photo that fills the puzzle, and not a cut-out.")
    if request.enhance and photo is None:
        raise InputError(f"{option_ref('enhance')} needs a photo.")
    font_named(font, files)
    for option, name in (
        ("outline", drawn_outline),
        ("back", request.back),
        ("cuts", request.cuts),
        ("model", request.model),
    ):
        if name and name not in files:
            raise InputError(f"The file {name} is not with this puzzle. Choose it again for {option_ref(option)}.")
    themed = [(whimsy, None if whimsy in files else read_theme_request(whimsy)) for whimsy in request.whimsies]
    figure = "" if not outline or outline.strip().lower() in OUTLINES else outline  # a heart is both
    drawn = silhouette_of(files[outline], outline) if outline and outline in files else figure_outline(figure)
    cuts = _imported_cuts(request.cuts, files, request.size or ()) if request.cuts else None
    model = _model(request, files, photo, cuts)
    own = _footprint(model) if model and not (outline or cuts) else None
    return Sources(
        photo,
        _subject(photo, subject) if request.has_subject_outline else own or drawn,
        model=model,
        is_model_outlined=own is not None,
        keeps_model_size=bool(model and model.is_in_mm and not (request.size or cuts)),
        cut_out=photo is not None and (request.has_subject_outline or _is_same(files.get(outline or ""), photo.data)),
        cuts=cuts,
        keep_out=read_keep_out_request(request.spare, files, photo),
        figures=tuple(load_figure(whimsy, files, font) for whimsy, theme in themed if not theme),
        themes=tuple(theme for _, theme in themed if theme),
    )


def _imported_cuts(name: str, files: Files, sides: tuple[float, ...]) -> "ImportedCuts":
    from jigsaw_fab.artwork.cuts.imported import read_imported_cuts  # few designs need its readers

    return read_imported_cuts(files[name], name, sides)


def _model(request: Request, files: Files, photo: Photo | None, cuts: "ImportedCuts | None") -> Model | None:
    if not request.model:
        if request.height:
            raise InputError(
                f"{option_ref('height')} is for a {option_ref('model')}. "
                f"For flat pieces, give {option_ref('thickness')}."
            )
        return None
    if photo or request.back or request.engrave or request.caption:
        raise InputError(f"{option_ref('model')} has a top of its own, so it takes no photo and no words on the front.")
    return read_model(files[request.model], request.model, cuts.earth if cuts else None)


def _footprint(model: Model) -> Silhouette | None:
    """Bodies that stand apart get one base. A rectangle needs no silhouette, and takes any grid."""
    if not (area := model.footprint):
        return None
    area = area.convex_hull if len(polygons_of(area)) > 1 and model.standing(model.size[2] * _LOW) else area
    is_rectangle = without_holes(area).area > _WHOLE * area.envelope.area and area.area > _SOLID * area.envelope.area
    return None if is_rectangle else Silhouette(area, model.name, keeps_holes=True)


def _subject(photo: Photo | None, find: Callable[[], shapely.Geometry] | None) -> Silhouette:
    if photo is None or find is None:
        raise InputError(f"{option_ref('outline', SUBJECT)} needs a photo.")
    return Silhouette(shapely.transform(find(), lambda xy: xy * (photo.aspect, -1) + (0, 1)), SUBJECT)


def _is_same(file: bytes | None, photo: bytes) -> bool:
    return file is not None and without_metadata(file) == without_metadata(photo)

"""The files and figures that a design draws on. They are read first, so that a puzzle can keep them."""

import itertools
import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from jigsaw_fab.artwork.drawings.cut_file import LARGEST_CUT_FILES
from jigsaw_fab.artwork.drawings.figure import Figure, is_lettering, load_figure
from jigsaw_fab.artwork.drawings.silhouette import Silhouette, silhouette_of
from jigsaw_fab.artwork.drawings.themes import Handful, read_handful, theme_names
from jigsaw_fab.artwork.photos.photo import Photo
from jigsaw_fab.design.terrain.wishes import Wishes, read_wishes
from jigsaw_fab.errors import InputError
from jigsaw_fab.files import LARGEST_FILE, is_file, read_file
from jigsaw_fab.options.declaration import Option, declared, read_options
from jigsaw_fab.options.design import SUBJECT, Design
from jigsaw_fab.options.kinds import File, Inscriptions, split_place
from jigsaw_fab.options.spared import Spots, parse_circle
from jigsaw_fab.wording import mention

if TYPE_CHECKING:
    from jigsaw_fab.artwork.drawings.own_cuts import OwnCuts

Files = Mapping[str, bytes]
"""By the names that a request has for them."""


@dataclass(frozen=True)
class Sources:
    photo: Photo | None = None
    silhouette: Silhouette | None = None
    cut_out: bool = False  # the silhouette is the photo's own, so the two must stay in register
    figures: tuple[Figure, ...] = ()
    handfuls: tuple[Handful, ...] = ()
    cuts: "OwnCuts | None" = None
    wishes: Wishes = field(default_factory=Wishes)


def sees_picture(request: Design) -> bool:
    """Whether its cuts depend on what the photo shows where."""
    return bool(request.spare or request.follow_picture) or is_subject(request)


def is_subject(request: Design) -> bool:
    return str(request.outline).strip().lower() == SUBJECT


def gather(design: Design) -> tuple[Design, Files]:
    """Read every file that the design names. It comes back with the files' own names in place of their paths."""
    files: dict[str, bytes] = {}
    renamed: dict[str, Any] = {}
    for name, option in declared(Design).items():
        if isinstance(option.kind, File) and (value := option.read(getattr(design, name))):
            entries = [_gathered(entry, option, files) for entry in (value if option.kind.repeats else [value])]
            renamed[name] = tuple(entries) if option.kind.repeats else entries[0]
    return replace(design, **renamed), files


def _gathered(entry: str, option: Option, files: dict[str, bytes]) -> str:
    assert isinstance(option.kind, File)
    if isinstance(option.kind, Spots) and parse_circle(entry, mention(option.name)):
        return entry
    what, place = split_place(entry) if option.kind.repeats and not is_file(entry) else (entry, "")
    path, word = Path(what.strip() if option.kind.repeats else what), what.strip().lower()
    is_themed = option.kind.repeats and word.partition(":")[0] in theme_names() and not is_file(path)
    takes_words = bool(option.kind.choices) or isinstance(option.kind, Inscriptions)
    is_word = is_themed or word in option.kind.choices or is_lettering(word) or not (path.suffix or is_file(path))
    if takes_words and is_word:
        return entry
    largest = LARGEST_CUT_FILES.get(path.suffix.lower(), LARGEST_FILE)
    data = read_file(path, "drawing" if ".svg" in option.kind.endings else option.label.lower(), largest)
    files[name := free_name(path.name, data, files)] = data
    return name + place


def free_name(wanted: str, data: bytes, files: Files) -> str:
    """That name, unless another file has it."""
    path = Path(os.fsencode(wanted).decode(errors="replace"))
    names = (path.name if number == 1 else f"{path.stem}-{number}{path.suffix}" for number in itertools.count(1))
    return next(name for name in names if files.get(name, data) == data)


def load_sources(request: Design, files: Files, photo: Photo | None = None) -> Sources:
    """No other file is opened, whatever the request names."""
    options = read_options(request)
    outline, font = options["outline"], options["font"]
    drawn_outline = outline if Path(outline or "").suffix else None
    for option, name in (("outline", drawn_outline), *((each, options[each]) for each in ("font", "back", "cuts"))):
        if name and name not in files:
            raise InputError(f"The file {name} is not with this puzzle. Choose it again for {mention(option)}.")
    themed = [(whimsy, None if whimsy in files else read_handful(whimsy)) for whimsy in options["whimsies"]]
    drawn = silhouette_of(files[outline], outline) if outline in files else None
    return Sources(
        photo,
        _subject(photo) if is_subject(request) else drawn,
        cut_out=photo is not None and (is_subject(request) or files.get(outline) == photo.data),
        cuts=_own_cuts(options["cuts"], files, options["size"] or ()) if options["cuts"] else None,
        wishes=read_wishes(options["spare"], files, photo),
        figures=tuple(load_figure(whimsy, files, font) for whimsy, handful in themed if not handful),
        handfuls=tuple(handful for _, handful in themed if handful),
    )


def _own_cuts(name: str, files: Files, sides: tuple[float, ...]) -> "OwnCuts":
    from jigsaw_fab.artwork.drawings.own_cuts import read_own_cuts  # few designs need its readers

    return read_own_cuts(files[name], name, sides)


def _subject(photo: Photo | None) -> Silhouette:
    from jigsaw_fab.artwork.photos.subject import subject_of  # OpenCV is slow to load

    if photo is None:
        raise InputError(f"{mention('outline', SUBJECT)} needs a photo.")
    return subject_of(photo)

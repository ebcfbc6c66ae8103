"""What a dropped file can be used for, judged by what it holds. Where it has several uses, the page asks."""

from contextlib import suppress
from pathlib import PurePath

from jigsaw_fab.artwork.compose.pages import page_ending
from jigsaw_fab.artwork.cuts.geographic import MAP_ENDINGS
from jigsaw_fab.artwork.models.model import HEIGHT_MAP_ENDINGS, SOLID_ENDINGS
from jigsaw_fab.artwork.photos.photo import DECODING_FAULTS, PHOTO_SUFFIXES, decode_photo, open_photo
from jigsaw_fab.artwork.photos.privacy import holds_heights
from jigsaw_fab.errors import DrawingError, InputError, JigsawError
from jigsaw_fab.files import is_puzzle_name
from jigsaw_fab.storage.archive import is_archive
from jigsaw_fab.storage.writer import FORMAT

USES = {
    "photo": "As the puzzle's picture",
    "back": "As the picture on the back",
    "cuts": "A piece for each region",
    "model": "As a model or a height map, to be printed",
    "outline": "As the puzzle's shape",
    "figure": "As a figure among the pieces",
    "logo": "Engraved on it",
    "mask": "As marks of what to keep whole",
    "check": "Check it for faults",
    "open": "Open it",
    "table": "A puzzle for each row",
    "font": "As the font",
    "profile": "As one of my machines",
    "icc": "As the press profile",
}
_FONT_STARTS = (b"\0\1\0\0", b"OTTO", b"true", b"ttcf", b"wOFF", b"wOF2")
_PRESS_SIGN, _PRESS_SIGN_AT = b"acsp", 36
_HEAD = 4096  # bytes in which a file shows what it is
_TABLES = (".csv", ".tsv", ".xlsx", ".xls")
_OF_A_SHAPE = ["outline", "figure", "logo"]


def uses_of(data: bytes, name: str, near: str = "") -> list[str]:
    """The likeliest first. A drop on the control of one of them settles it; `near` is that use."""
    uses = _uses(data, name)
    if near in uses:
        return [near]
    # An opaque picture may be a logo or the back's too, though that is seldom what is meant.
    return [near, *uses] if near in ("logo", "back", "model") and "photo" in uses else uses


def _uses(data: bytes, name: str) -> list[str]:
    ending = PurePath(name).suffix.lower()
    if ending in _TABLES:
        return ["table"]
    if ending in SOLID_ENDINGS:
        return ["model"]
    is_saved, has_shapes = FORMAT.encode() in data[:_HEAD], ending != ".json" or b'"type"' in data[:_HEAD]
    if ending in MAP_ENDINGS and has_shapes and not is_saved:
        return ["cuts"]
    if is_archive(data) or is_puzzle_name(PurePath(name)):
        return ["open"]
    if data.startswith(_FONT_STARTS):
        return ["font"]
    if data.startswith(_PRESS_SIGN, _PRESS_SIGN_AT):
        return ["icc"]
    if ending == ".toml":
        return ["profile"]
    if page_ending(data, name) == "pdf":
        return ["photo"]
    if ending == ".dxf":
        return ["cuts", "check"]
    if ending == ".svg":
        return ["cuts", *_OF_A_SHAPE, "photo", "check"] if _has_regions(data, name) else [*_OF_A_SHAPE, "photo", "mask"]
    try:
        if holds_heights(image := open_photo(data)):
            return ["model"]
        is_cut_out = image.has_transparency_data and decode_photo(data, name).alpha is not None
    except DECODING_FAULTS:
        if ending in PHOTO_SUFFIXES or data.startswith((b"II", b"MM")):
            return ["photo", *["model"] * data.startswith((b"II", b"MM"))]  # using it tells what is wrong with it
        raise InputError(
            f"{name} cannot be used. Give a photo, a PDF, a drawing, a map, a model, a font, a table or a saved puzzle."
        ) from None
    as_heights = ["model"] * (ending in HEIGHT_MAP_ENDINGS and image.mode.startswith(("L", "I")))
    return ["photo", *_OF_A_SHAPE, "mask", *as_heights] if is_cut_out else ["photo", *as_heights]


def _has_regions(data: bytes, name: str) -> bool:
    from jigsaw_fab.artwork.cuts.imported import read_imported_cuts  # its readers are slow to load

    with suppress(JigsawError):
        try:
            return len(read_imported_cuts(data, name).regions) > 1
        except DrawingError:
            return True  # choosing that shows its faults
    return False

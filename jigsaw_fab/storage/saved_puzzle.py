"""A puzzle with all that is kept of it, its photos and drawings too. docs/saved-puzzles.md describes the format."""

import hashlib
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path, PurePath
from typing import Any, NamedTuple

import shapely

from jigsaw_fab.artwork.compose.collage import Frame
from jigsaw_fab.artwork.compose.pages import decode_picture
from jigsaw_fab.artwork.fonts import Font, font_named
from jigsaw_fab.artwork.photos.findings import Found
from jigsaw_fab.artwork.photos.ink import Lettering
from jigsaw_fab.artwork.photos.photo import Photo, suffix_of
from jigsaw_fab.artwork.photos.picture import Picture
from jigsaw_fab.artwork.photos.privacy import without_metadata
from jigsaw_fab.design.draft import Draft
from jigsaw_fab.design.engravings import Engraving
from jigsaw_fab.design.guides.guides import NO_GUIDES, CutGuides
from jigsaw_fab.design.models import SHADED
from jigsaw_fab.design.plan import Plan
from jigsaw_fab.design.rules import Rules, own_limits, rules_of
from jigsaw_fab.design.sources import Files
from jigsaw_fab.errors import InputError
from jigsaw_fab.machines.profile import Profile
from jigsaw_fab.measure.survey import Survey, survey
from jigsaw_fab.messages import option_ref, show_place
from jigsaw_fab.model.limits import Limits
from jigsaw_fab.model.tiling import Tiling
from jigsaw_fab.options.design import Design, Request
from jigsaw_fab.options.units import MM_PER_INCH
from jigsaw_fab.progress import Progress

_LONGEST_STEM, _LONGEST_ENDING = 40, 8  # characters

VERSION = 3


@dataclass(frozen=True)
class Attachment:
    file: str  # its path from the folder of `puzzle.json`
    sha256: str
    name: str = ""  # by which the request knows it
    data: bytes | None = field(default=None, compare=False, repr=False)  # None if it is missing
    decoded: Photo | None = field(default=None, compare=False, repr=False)
    was: str = field(default="", compare=False)  # its digest with its metadata, from which the puzzle's id is made

    @cached_property
    def photo(self) -> Photo | None:
        if self.decoded or self.data is None:
            return self.decoded
        return decode_picture(self.data, self.name or self.file, is_stored=True)

    def bare(self) -> "Attachment":
        """Without its metadata. For that, a photo may be saved in another format."""
        if self.data is None or (data := without_metadata(self.data)) == self.data:
            return self
        stem, _, suffix = self.file.rpartition(".")
        suffix = suffix if data[:2] == self.data[:2] else suffix_of(data)
        return replace(self, file=f"{stem}.{suffix}", sha256=digest_of(data), data=data, was=self.was or self.sha256)


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def attach_photo(photo: Photo, stem: str, name: str) -> Attachment:
    return Attachment(f"{stem}.{suffix_of(photo.data)}", digest_of(photo.data), name, photo.data, photo).bare()


def attach_sources(files: Files, photos: Sequence[Attachment | None] = ()) -> tuple[Attachment, ...]:
    """Each under a name that any file system takes. One that is a photo too is kept once."""
    paths = {photo.sha256: photo.file for photo in photos if photo}
    attached = []
    for number, (name, data) in enumerate(files.items(), 1):
        stem, ending = (
            re.sub(r"[^\w-]+", "-", part, flags=re.ASCII) for part in (Path(name).stem, Path(name).suffix[1:])
        )
        own_path = f"sources/{number}-{stem[:_LONGEST_STEM]}.{ending[:_LONGEST_ENDING] or 'file'}"
        source = Attachment(own_path, digest_of(data), name, data).bare()
        attached.append(replace(source, file=paths.get(source.sha256, source.file), was=""))
    return tuple(attached)


class Collage(NamedTuple):
    shape: str  # of the puzzle that it was arranged for
    frames: tuple[Frame, ...]  # one for each layer
    widths_px: tuple[int, ...]  # of the layers; 0 for a page, which is as fine as it is drawn

    def dpi(self, width: float) -> list[float | None]:
        """Of each photo, in a picture that is so wide."""
        across = (width * (frame.photo[2] - frame.photo[0]) / MM_PER_INCH for frame in self.frames)
        return [pixels / inches or None for pixels, inches in zip(self.widths_px, across, strict=True)]


class EarlierJob(NamedTuple):
    """How a machine's files were last written."""

    profile: Profile  # with the options applied
    options: Mapping[str, Any]  # those of a `Fabrication` that were given, but for the profiles
    modified: bool = False  # its solids went through a hook, which is not kept
    own: Profile | None = None  # before the options were applied; version 2 did not keep it


@dataclass(frozen=True)
class SavedPuzzle:
    plan: Plan
    tiling: Tiling
    picture: Attachment | None = None
    back: Attachment | None = None
    draft: Draft | None = None
    design: Design = field(default_factory=Design)  # as it was given; the files that it names are attached
    sources: tuple[Attachment, ...] = ()
    jobs: Mapping[str, EarlierJob] = field(default_factory=dict)  # by the profile's name, the latest last
    origin: int = VERSION  # the format version of the release that drew the shapes, and measured them
    notices: tuple[str, ...] = ()  # from making or opening it; they are not kept
    engravings: tuple[Engraving, ...] = ()
    names: Mapping[str, str] = field(default_factory=dict)  # as the drawing calls its regions, by their ids
    layers: tuple[Attachment, ...] = ()  # that the picture was composed from, unless it is just a photo
    collage: Collage | None = None
    captions: tuple[Engraving, ...] = ()
    found: Found = field(default_factory=dict)

    def name_of(self, piece: str) -> str:
        """For its id, which is its name too unless that is a region's. A further piece of a region has a number."""
        region, _, number = piece.rpartition("-")
        is_further = number.isdigit() and region in self.names
        return self.names.get(piece) or (f"{self.names[region]}-{number}" if is_further else piece)

    @property
    def name(self) -> str:
        """For its file or folder: that of its photo, or of its drawing."""
        return PurePath((self.picture and self.picture.name) or self.plan.cuts or "puzzle").stem

    @cached_property
    def request(self) -> Request:
        return Request.of(self.design)

    @property
    def rules(self) -> Rules:
        return rules_of(self.plan)

    def laid(self, side: Attachment | None) -> Picture | None:
        """The front's or the back's photo, cropped to the puzzle, if its file is at hand."""
        if not (side and side.photo):
            return None
        picture = self.plan.picture(side.photo)
        if side is self.back:
            return picture if self.plan.repeat else replace(picture, window=None, zoom=1)
        return replace(picture, lettering=tuple(Lettering(each.area(0), each.size) for each in self.captions))

    @property
    def resolutions(self) -> list[tuple[str, float]]:
        """The name and the dpi of each photo on the front."""
        if self.plan.model or not (self.picture and (picture := self.laid(self.picture))):
            return []
        if not self.collage:
            return [((self.layers or [self.picture])[0].name, picture.dpi)]
        own = self.collage.dpi(picture.bounds[2] - picture.bounds[0])
        return [(layer.name, min(dpi or picture.dpi, picture.dpi)) for layer, dpi in zip(self.layers, own, strict=True)]

    @property
    def kept_limits(self) -> Limits:
        """What it was measured for when it was made. Version 1 did not measure limbs."""
        return replace(own_limits(self.plan), limbs=self.origin > 1, reach=self.plan.machine_reach)

    @property
    def guides(self) -> CutGuides:
        return self.draft.guides if self.draft else NO_GUIDES

    @property
    def spared(self) -> list[bool]:
        """For each keep-out."""
        front = [each.area(self.plan.size[0]) for each in self.engravings if self.guides and not each.is_back]
        return self.guides.spared(self.tiling, shapely.union_all(front))

    @property
    def photos(self) -> list[Attachment]:
        return [side for side in (self.picture, self.back) if side]

    @property
    def attachments(self) -> list[Attachment]:
        return list({each.file: each for each in (*self.sources, *self.layers, *self.photos)}.values())

    @property
    def files(self) -> Files:
        """The sources that are at hand."""
        return {each.name: each.data for each in self.sources if each.data is not None}

    @property
    def font(self) -> Font:
        return font_named(self.request.font, self.files, is_needed=False)

    @property
    def fingerprint(self) -> str:
        """Equal for puzzles with the same shapes, and the same picture and engraving on them."""
        sides = [side and (side.was or side.sha256, self.plan.focus) for side in (self.picture, self.back)]
        engraved = (bytes([each.is_back]) + loop.points.tobytes() for each in self.engravings for loop in each.loops)
        printed = [loop.points.tobytes() for each in self.captions for loop in each.loops]
        zoom = [repr(float(self.plan.zoom)).encode()] * (self.plan.zoom != 1)
        return hashlib.sha256(
            b"".join([repr(sides).encode(), self.tiling.to_bytes(), *engraved, *printed, *zoom])
        ).hexdigest()[:12]


def recheck(saved: SavedPuzzle, name: str, progress: Progress) -> Survey:
    """A saved puzzle that breaks a guarantee on every machine has been damaged since it was made."""
    measured = survey(saved.tiling, own_limits(saved.plan), progress)
    for fault in measured.faults:
        raise InputError(
            f"{name} is damaged: at {show_place(fault.place)}, {fault.message}.\n"
            f"Restore a copy, or make it again with the same {option_ref('seed')}."
        )
    return measured


def is_of_drawing(picture: Attachment) -> bool:
    """Whether it is a drawing's own colours or a model's shading, which are drawn again with its cuts."""
    return Path(picture.name).suffix.lower() in (".svg", ".dxf", SHADED)

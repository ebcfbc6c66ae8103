"""A puzzle with all that is kept of it. docs/saved-puzzles.md describes the format."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import PurePath
from typing import Any, NamedTuple

from jigsaw_fab.artwork.photos.picture import Picture
from jigsaw_fab.design.draft import Draft
from jigsaw_fab.design.engravings import Engraving
from jigsaw_fab.design.plan import Plan
from jigsaw_fab.design.promises import own_limits
from jigsaw_fab.design.sources import Files, is_subject
from jigsaw_fab.design.terrain.terrain import OPEN_GROUND, Terrain
from jigsaw_fab.machines.profile import Profile
from jigsaw_fab.model.limits import Limits
from jigsaw_fab.model.tiling import Tiling
from jigsaw_fab.options.design import Design
from jigsaw_fab.storage.attachments import Attachment, attach_sources

VERSION = 2


class PastJob(NamedTuple):
    """How a machine's files were last written."""

    profile: Profile  # with the options applied
    options: Mapping[str, Any]  # those of a `Fabrication` that were given, but for the profiles
    modified: bool = False  # its solids went through a hook, which is not kept


@dataclass(frozen=True)
class SavedPuzzle:
    plan: Plan
    tiling: Tiling
    picture: Attachment | None = None
    back: Attachment | None = None
    draft: Draft | None = None
    request: Design = field(default_factory=Design)  # as it was given; the files that it names are attached
    sources: tuple[Attachment, ...] = ()
    jobs: Mapping[str, PastJob] = field(default_factory=dict)  # by the profile's name, the latest last
    origin: int = VERSION  # the format version of the release that drew the shapes, and measured them
    notices: tuple[str, ...] = ()  # from making or opening it; they are not kept
    engravings: tuple[Engraving, ...] = ()

    @property
    def name(self) -> str:
        """For its file or folder: that of its photo, or of its drawing."""
        return PurePath((self.picture and self.picture.name) or self.plan.cuts or "puzzle").stem

    def with_picture(self, picture: Attachment | None) -> "SavedPuzzle":
        """The cuts stay, but nothing is asked of the picture any more."""
        blind = Design()
        options = {name: getattr(blind, name) for name in ("follow_detail", "follow_picture", "spare", "focus")}
        request = replace(self.request, **options, outline=None if is_subject(self.request) else self.request.outline)
        draft = self.draft and replace(self.draft, terrain=replace(self.terrain, spots=()))
        plan = replace(self.plan, **options, window=None)
        sources = (
            attach_sources(self.files, (picture, self.back)) if len(self.files) == len(self.sources) else self.sources
        )
        return replace(self, picture=picture, request=request, plan=plan, draft=draft, sources=sources, notices=())

    def laid(self, side: Attachment | None) -> Picture | None:
        """The front's or the back's photo, cropped to the puzzle, if its file is at hand."""
        return self.plan.picture(side.photo) if side and side.photo else None

    @property
    def kept_limits(self) -> Limits:
        """What it was measured for when it was made. Version 1 did not measure limbs."""
        return replace(own_limits(self.plan), limbs=self.origin > 1)

    @property
    def terrain(self) -> Terrain:
        return self.draft.terrain if self.draft else OPEN_GROUND

    @property
    def photos(self) -> list[Attachment]:
        return [side for side in (self.picture, self.back) if side]

    @property
    def attachments(self) -> list[Attachment]:
        return list({each.file: each for each in (*self.sources, *self.photos)}.values())

    @property
    def files(self) -> Files:
        """The sources that are at hand."""
        return {each.name: each.data for each in self.sources if each.data is not None}

    @property
    def fingerprint(self) -> str:
        """Equal for puzzles with the same shapes, and the same picture and engraving on them."""
        sides = [side and (side.sha256, self.plan.focus) for side in (self.picture, self.back)]
        engraved = (bytes([each.is_back]) + loop.points.tobytes() for each in self.engravings for loop in each.loops)
        return hashlib.sha256(b"".join([repr(sides).encode(), self.tiling.to_bytes(), *engraved])).hexdigest()[:12]

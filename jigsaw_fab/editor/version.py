"""One step of the undo history: a puzzle, and the choices that it was made from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from jigsaw_fab.artwork.figures.figure import Figure, load_figure
from jigsaw_fab.artwork.photos.picture import Picture
from jigsaw_fab.design.captions import CAPTION
from jigsaw_fab.design.edits.draft_map import DraftMap
from jigsaw_fab.design.edits.revision import Revision
from jigsaw_fab.design.engravings import OPTIONS, Engraving
from jigsaw_fab.design.rules import own_limits
from jigsaw_fab.design.shapes.whimsies import Whimsy
from jigsaw_fab.design.sources import Files
from jigsaw_fab.editor.choices import Choices
from jigsaw_fab.errors import DesignError
from jigsaw_fab.measure.survey import Survey, survey
from jigsaw_fab.options.values import with_place
from jigsaw_fab.progress import silent
from jigsaw_fab.storage.saved_puzzle import SavedPuzzle, attach_sources, recheck


@dataclass(frozen=True)
class Version:
    saved: SavedPuzzle
    choices: Choices
    known_map: DraftMap | None = None
    known_survey: Survey | None = None

    @cached_property
    def revision(self) -> Revision:
        saved = self.saved
        if saved.draft is None:
            raise DesignError("This file holds no draft, so its shapes cannot be edited. Change the design first.")
        return Revision(saved.plan, saved.tiling, saved.draft, known_map=self.known_map)

    @cached_property
    def measured(self) -> Survey:
        limits = self.revision.limits if self.saved.draft else own_limits(self.saved.plan)
        return self.known_survey or survey(self.saved.tiling, limits)

    @cached_property
    def measured_for_export(self) -> Survey:
        return recheck(self.saved, "The puzzle", silent) if self.measured.faults else self.measured

    @property
    def picture(self) -> Picture | None:
        return self.saved.laid(self.saved.picture)

    @property
    def whimsies(self) -> tuple[Whimsy, ...]:
        return self.saved.draft.whimsies if self.saved.draft else ()

    @property
    def inscriptions(self) -> list[tuple[str, Engraving]]:
        """The engravings and then the captions, each after the option that asks for it."""
        engravings = [(OPTIONS[each.is_back], each) for each in self.saved.engravings]
        return [*engravings, *((CAPTION, each) for each in self.saved.captions)]

    @property
    def is_by_hand(self) -> bool:
        """Whether its request alone would not give its cuts again."""
        return self.saved.draft is None or self.saved.draft.by_hand

    def figure(self, what: str) -> Figure:
        return load_figure(with_place(what), self.saved.files, self.saved.request.font)

    @cached_property
    def fingerprint(self) -> str:
        return self.saved.fingerprint

    def with_saved(self, **changes: Any) -> "Version":
        """For changes that leave the cuts alone."""
        return self.with_picture_of(replace(self.saved, **changes))

    def with_picture_of(self, saved: SavedPuzzle) -> "Version":
        """That has the same cuts, so they need not be measured again."""
        return replace(self, saved=saved, known_survey=vars(self).get("measured", self.known_survey))

    def with_choices(self, choices: Choices) -> "Version":
        """The puzzle is not drawn again."""
        return replace(self.with_picture_of(self.saved), choices=choices)

    def having(self, **choices: Any) -> "Version":
        return self.with_choices(self.choices.having(**choices))

    def asking_for(self, values: Mapping[str, Any]) -> "Version":
        return self.with_choices(self.choices.changed(values))

    def asking_for_whimsies(self, entries: Sequence[str]) -> "Version":
        """These are all that the puzzle has now. Those that are set aside wait on."""
        waiting = (each.entry for each in self.choices.aside if each.option == "whimsies")
        return self.asking_for({"whimsies": (*entries, *waiting)}).having(placed_on=self.choices.kind)

    def pinned(self) -> "Version":
        """Its whimsies are asked for just where they are."""
        return self.asking_for_whimsies([each.request(self.saved.plan.size) for each in self.whimsies])

    def with_files(self, files: Files) -> "Version":
        """Beside those that it has."""
        return self.with_saved(sources=attach_sources({**self.saved.files, **files}, self.saved.photos))

    def saying(self, *notices: str) -> "Version":
        return self.with_saved(notices=(*self.saved.notices, *notices))

    def after(self, revision: Revision) -> "Version":
        """A whimsy that is placed by hand becomes part of the request, and so outlasts a new design."""
        saved = replace(self.saved, plan=revision.plan, tiling=revision.tiling, draft=revision.draft)
        new = Version(saved, self.choices, revision.known_map).saying(*revision.notices)
        if new.whimsies == self.whimsies:
            return new
        requests = tuple(each.request(saved.plan.size) for each in new.whimsies)
        return new.with_saved(design=replace(saved.design, whimsies=requests)).asking_for_whimsies(requests)

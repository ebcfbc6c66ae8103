"""One maker's work in progress: how it starts, and what goes with every step."""

import itertools
import zlib
from contextlib import suppress
from pathlib import Path

from jigsaw_fab.artwork.figures.inscription import asking_for
from jigsaw_fab.artwork.photos.findings import Findings
from jigsaw_fab.editor.cards import CARDS, Card
from jigsaw_fab.editor.changes import photos, words
from jigsaw_fab.editor.changes.ids import with_ids
from jigsaw_fab.editor.changes.redesign import drawn, profiles_to_suit, with_options
from jigsaw_fab.editor.choices import FIRST, Aside, Choices
from jigsaw_fab.editor.history import History
from jigsaw_fab.editor.making import for_new_order, making_of, taken_up, typed_making, with_making
from jigsaw_fab.editor.messages import Typed, option_values
from jigsaw_fab.editor.version import Version
from jigsaw_fab.errors import DesignError, InputError, JigsawError
from jigsaw_fab.files import is_puzzle_name, read_file
from jigsaw_fab.jobs.creation import Pictured
from jigsaw_fab.jobs.machines import Machines
from jigsaw_fab.messages import option_ref
from jigsaw_fab.options.declaration import declared
from jigsaw_fab.options.design import Design
from jigsaw_fab.options.fabrication import Fabrication
from jigsaw_fab.progress import Progress, silent
from jigsaw_fab.storage.archive import load_puzzle
from jigsaw_fab.storage.saved_puzzle import SavedPuzzle

UNSTARTED = "unstarted"  # in place of a card, until the maker has picked one


class Workspace:
    def __init__(self, history: History, start: Path | None) -> None:
        self.history = history
        self.greeting = history.resume()  # for the first page that opens
        if history.step is not None:
            return
        if start and is_puzzle_name(start):
            self.greeting += self.open(load_puzzle(start))
        else:
            layers = photos.attached([(read_file(start, "photo"), start.name)], silent) if start else []
            self.keep(_started(UNSTARTED, Card("", "", design=FIRST), Choices(), Pictured(layers), silent))

    @property
    def version(self) -> Version:
        return self.history.current

    @property
    def saved(self) -> SavedPuzzle:
        return self.version.saved

    @property
    def machines(self) -> Machines:
        return making_of(self.version.choices, self.saved).machines

    @property
    def aside(self) -> list[Aside]:
        with suppress(JigsawError):  # a machine that has been spoilt by hand is the verdict's to tell of
            return self.version.choices.aside + making_of(self.version.choices, self.saved).aside
        return self.version.choices.aside

    @property
    def stamp(self) -> str:
        """It changes with anything that a page shows, so a page that has another is out of date."""
        machines: object = typed_making(self.version.choices, self.saved)
        with suppress(JigsawError):
            machines = self.machines.named, self.machines.shown.shop
        return f"{self.history.step}-{self.version.fingerprint}-{zlib.crc32(repr(machines).encode()):x}"

    def keep(self, new: Version) -> list[str]:
        """As the next step. Gives its notices."""
        old = None if self.history.step is None else self.version
        before = self.aside if old else []
        is_recut = old and new.saved.tiling is not old.saved.tiling
        if old and is_recut and old.choices.making.get("only") and new.choices.making.get("only"):
            new = new.having(making={name: value for name, value in new.choices.making.items() if name != "only"})
            new = new.saying(f"The pieces have changed, so {option_ref('only')} is cleared.")
        if old and new.choices.card == old.choices.card == UNSTARTED:
            new = new.having(card="")
        fresh = (f"{self.history.next_step}-{number}" for number in itertools.count())
        self.history.push(with_ids(new, old, fresh).with_saved(notices=()))
        set_aside = (f"Set aside for now: {each.reason}" for each in self.aside if each not in before)
        return list(dict.fromkeys([*new.saved.notices, *set_aside]))

    def start(self, card: str, progress: Progress) -> list[str]:
        """The photo that the editor was started on stays for the first card."""
        wants_photo = self.version.choices.card == UNSTARTED and "photo" in CARDS[card].controls
        pictured = Pictured.of(self.saved) if wants_photo else Pictured()
        return self.keep(_started(card, CARDS[card], self.version.choices, pictured, progress))

    def open(self, saved: SavedPuzzle) -> list[str]:
        making, notices = taken_up(Choices() if self.history.step is None else self.version.choices, saved)
        if saved.picture and not saved.picture.photo:
            notices.append("Its photo is not here: drop it in again.")
        return self.keep(Version(saved, Choices.of(saved.design, making=making)).saying(*notices))


def with_typed(version: Version, typed: Typed, progress: Progress) -> Version:
    """The page's one request has the options of both a design and a fabrication."""
    making = {name: value for name, value in typed.items() if name in declared(Fabrication)}
    design = option_values(Design, {name: value for name, value in typed.items() if name not in making})
    if making:
        version = version.with_choices(with_making(version.choices, version.saved, making))
    return with_options(version, design, progress) if design else version


def _started(name: str, card: Card, last: Choices, pictured: Pictured, progress: Progress) -> Version:
    making = for_new_order(last, prints=card.prints) | card.making
    choices = Choices.of(Design(**card.design), card=name, making=making)
    choices = choices.having(by_kind=choices.by_kind | {"imported": dict(card.of_drawing)})
    findings = Findings(pictured.found, progress)
    try:
        saved, aside = drawn(choices, {}, pictured, profiles_to_suit(choices), findings)
    except (DesignError, InputError):
        # The machine of the last puzzle may need larger pieces than a first design has, and so may the photo.
        saved, aside = drawn(choices, {}, Pictured(), profiles_to_suit(Choices()), findings)
    new = Version(saved, choices.having(aside=aside))
    if pictured.layers and not saved.picture:
        new = photos.with_photos(new, pictured.layers, progress)
    return words.added(new, asking_for(card.words), "engrave") if card.words else new

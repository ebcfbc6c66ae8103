"""Refusals. Each message gives the cause, the numbers and a remedy."""

import difflib
from collections.abc import Iterable, Sequence
from typing import Any

from jigsaw_fab.messages import first_option, in_python, with_option_names


class JigsawError(Exception):
    """A request that jigsaw-fab refuses. Its text is written for the maker, and names options as Python does.

    `field` is the option to change first, or None if the cause lies elsewhere.
    """

    def __init__(self, message: str = "", *, field: str | None = None, place: complex | None = None) -> None:
        super().__init__(with_option_names(message, in_python))
        self.template = message
        self.field = field or first_option(message)
        self.place = place  # on the puzzle


class InputError(JigsawError):
    """An option or a file cannot be understood."""


class DrawingError(InputError):
    """A drawing of cuts has faults at known places."""

    def __init__(self, message: str, lines: Sequence[Any], marks: Sequence[tuple[str, complex]]) -> None:
        super().__init__(message, field="cuts")
        self.lines, self.marks = lines, marks


class OutlineError(InputError):
    """A hole's outline cannot be trusted. The picture shows what was found."""

    def __init__(self, message: str, picture: Any, sightings: Sequence[Any]) -> None:
        super().__init__(message)
        self.picture, self.sightings = picture, sightings


class DesignError(JigsawError):
    """No puzzle with these options keeps the guarantees."""


class FigureError(DesignError):
    """One whimsy has no room. `what` is how it was asked for, without its place."""

    def __init__(self, message: str, what: str, place: complex | None = None) -> None:
        super().__init__(message, field="whimsies", place=place)
        self.what = what


class FabricationError(JigsawError):
    """The machine cannot make this puzzle."""


class MachineLimitError(FabricationError):
    """The puzzle was drawn for a finer machine, and must be drawn again for this one."""


class UnavailableError(FabricationError):
    """A file needs a library that does not load here."""


class OutputError(JigsawError):
    """The output folder cannot or may not be written."""


class CancelledError(JigsawError):
    """The maker has stopped the work, or asked for newer."""


def unforeseen(error: BaseException) -> str:
    """For an error that is no refusal."""
    first_line = str(error).partition("\n")[0]
    cause = f"{type(error).__name__}: {first_line}"
    return f"This is a fault in jigsaw-fab, not in your files ({cause})."


def suggest(word: str, known: Iterable[str]) -> str:
    """A sentence that names the nearest known word, or all of them when none is near."""
    choices = list(known)
    swapped = [choice for choice in choices if sorted(choice) == sorted(word.lower())]
    nearest = swapped or difflib.get_close_matches(word.lower(), choices, n=1)
    return f"Did you mean '{nearest[0]}'?" if nearest else f"Choose from: {', '.join(choices)}."

"""Messages in the page's words, and their remedies as buttons."""

import logging
from collections.abc import Iterable, Mapping
from typing import Any

from jigsaw_fab.checking.fault_pictures import marked_drawing
from jigsaw_fab.editor.views import as_text
from jigsaw_fab.errors import CancelledError, DrawingError, JigsawError, unforeseen
from jigsaw_fab.messages import SWITCHED_OFF, SWITCHED_ON, as_shown, listed, remedies_in, with_option_names
from jigsaw_fab.options.names import OPTIONS, as_label
from jigsaw_fab.options.values import Sides


def in_page_words(message: str) -> str:
    return with_option_names(as_shown(getattr(message, "template", message)), as_label)


def on_page(message: str) -> str:
    """A refusal or a notice, on one line."""
    return in_page_words(message).replace("\n", " ").strip()


def lines_on_page(messages: Iterable[str]) -> list[str]:
    """Without those that are only for people who type."""
    return list(filter(None, map(on_page, messages)))


def first_line(error: JigsawError) -> str:
    """Its cause, without the remedy."""
    return error.template.partition("\n")[0]


def remedy_button(changes: Mapping[str, str]) -> dict[str, Any]:
    """Its label, and the values that it enters."""
    values = {name: {SWITCHED_ON: True, SWITCHED_OFF: False}.get(value, value) for name, value in changes.items()}
    label = listed((_step(name, value) for name, value in values.items()), "and")
    return {"label": label[0].upper() + label[1:], "values": values}


def reason_for(error: Exception) -> dict[str, object]:
    """What the page shows for an error, at which field, and where on the puzzle."""
    if not isinstance(error, JigsawError):
        logging.getLogger(__name__).error("The editor met a fault.", exc_info=error)
        return {"error": unforeseen(error), "field": None}
    png = isinstance(error, DrawingError) and marked_drawing(error)
    return {
        "error": on_page(error.template),
        "field": error.field,
        "place": None if error.place is None else (error.place.real, error.place.imag),
        "buttons": list(map(remedy_button, remedies_in(error.template))),
        "picture": f"data:image/png;base64,{as_text(png)}" if png else None,
        "cancelled": isinstance(error, CancelledError),
    }


def _step(name: str, value: str | bool) -> str:
    option = OPTIONS[name]
    if isinstance(value, bool) or not value:
        return f"{'turn on' if value else 'leave out'} “{option.label}”"
    told = value.replace("x", " × ") if isinstance(option.type, Sides) else option.words.get(value, value)
    return f"set {option.label.lower()} to {told} {option.type.unit}".strip()

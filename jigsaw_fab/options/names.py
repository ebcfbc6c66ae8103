"""The words that the command line and the editor have for an option."""

import re

from jigsaw_fab.messages import SWITCHED_OFF, SWITCHED_ON, with_option_names
from jigsaw_fab.options.commands import (
    CalibrateOptions,
    CheckOptions,
    Destination,
    EditOptions,
    ExportOptions,
    ReplaceOptions,
)
from jigsaw_fab.options.declaration import declared
from jigsaw_fab.options.design import Design
from jigsaw_fab.options.fabrication import Fabrication

_RECORDS = (
    ExportOptions,
    ReplaceOptions,
    EditOptions,
    CalibrateOptions,
    CheckOptions,
    Destination,
    Fabrication,
    Design,
)
OPTIONS = {name: option for record in _RECORDS for name, option in declared(record).items()}


def as_flag(name: str, value: str | None) -> str:
    flag = OPTIONS[name].flag if name in OPTIONS else name
    if value in (None, SWITCHED_ON):
        return flag
    if value == SWITCHED_OFF:
        return f"--no-{flag[2:]}"
    # To a shell, a word that starts with # is a comment.
    return f"{flag} {value}" if re.fullmatch(r"(?!#)[\w.,:%@/#+-]+", value) else f'{flag} "{value}"'


def as_label(name: str, value: str | None) -> str:
    label = f"“{OPTIONS[name].label if name in OPTIONS else name}”"
    words = {SWITCHED_OFF: "off", **(OPTIONS[name].words if name in OPTIONS else {})}
    return label if value is None or value == SWITCHED_ON else f"{label} {words.get(value, value)}"


class Notice(str):
    """A line of a report. It names flags, as `report.json` does, and can still be worded for the editor."""

    template: str

    def __new__(cls, message: str) -> "Notice":
        notice = super().__new__(cls, with_option_names(message, as_flag))
        notice.template = message
        return notice

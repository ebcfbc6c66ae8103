"""How a message names an option without knowing who will read it.

The same option is `--min-wall 2` in a terminal, `min_wall=2` in Python, and a labelled field in the editor.
So a message holds an option_ref, and each front end puts that into its own words with a namer.
The editor also makes a button of each remedy, and shows no syntax that is only for typing.
"""

import re
from collections.abc import Callable, Iterable, Sequence

OptionNamer = Callable[[str, str | None], str]
"""From an option's name, and the value that is suggested for it if there is one, to words."""

SWITCHED_ON, SWITCHED_OFF = "True", "False"
# Unicode sets these noncharacters aside for a program's own use, so no real text has them.
_START, _VALUE, _END = "\ufdd0", "\ufdd1", "\ufdd2"
_OPTION_REF = re.compile(rf"{_START}(\w+)(?:{_VALUE}([^{_END}]*))?{_END}")
_TYPED, _SHOWN, _BOTH = "\ufdd3", "\ufdd4", "\ufdd5"
_TYPED_OR_SHOWN = re.compile(f"{_TYPED}(.*?){_SHOWN}(.*?){_BOTH}", re.DOTALL)
_REMEDY_START, _REMEDY_END = "\ufdd6", "\ufdd7"
_REMEDY = re.compile(f"{_REMEDY_START}(.*?){_REMEDY_END}")


def option_ref(option: str, value: object = None) -> str:
    """An option, for use within a message. With a value, it is something to ask for."""
    return f"{_START}{option}{'' if value is None else f'{_VALUE}{value}'}{_END}"


def remedy(**changes: object) -> str:
    """Values that mend the trouble, if they are all asked for together."""
    first, *others = (option_ref(*change) for change in changes.items())
    return _REMEDY_START + (f"{first} with {' and '.join(others)}" if others else first) + _REMEDY_END


def remedies_in(message: str) -> list[dict[str, str]]:
    return [dict(_OPTION_REF.findall(each)) for each in _REMEDY.findall(as_shown(message))]


def typed_or_shown(typed: str, shown: str = "") -> str:
    """Words for those who type their options, and what the editor shows in their place."""
    return f"{_TYPED}{typed}{_SHOWN}{shown}{_BOTH}"


def as_shown(message: str) -> str:
    return _TYPED_OR_SHOWN.sub(r"\2", message)


def with_option_names(message: str, namer: OptionNamer) -> str:
    plain = _REMEDY.sub(r"\1", _TYPED_OR_SHOWN.sub(r"\1", message))
    return _OPTION_REF.sub(lambda found: namer(found[1], found[2]), plain)


def first_option(message: str) -> str | None:
    found = _OPTION_REF.search(message)
    return found[1] if found else None


def in_python(option: str, value: str | None) -> str:
    if value is None:
        return option
    is_literal = value in (SWITCHED_ON, SWITCHED_OFF) or re.fullmatch(r"\d+(\.\d+)?", value)
    return f"{option}={value}" if is_literal else f'{option}="{value}"'


def some_of(names: Sequence[str], shown: int = 3) -> str:
    return ", ".join(names[:shown]) + (f" and {len(names) - shown:,} more" if len(names) > shown else "")


def counted(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'' if number == 1 else 's'}"


def listed(words: Iterable[str], last_by: str = "or") -> str:
    *first, last = words
    return f"{', '.join(first)} {last_by} {last}" if first else last


def show_place(place: complex) -> str:
    return f"x {place.real:.1f}, y {place.imag:.1f} mm"

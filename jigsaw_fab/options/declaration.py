"""An option is a field of a frozen dataclass, declared with `option`."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, is_dataclass, replace
from enum import Flag, IntEnum, auto
from functools import cache
from typing import Any, TypeVar

from jigsaw_fab.messages import option_ref
from jigsaw_fab.options.values import Number, Switch, ValueType, WholeNumber

Record = TypeVar("Record")


class Usual(str):
    """A default that another option may overrule, unlike the same word given on purpose."""


class Affects(Flag):
    """What must be worked out again when an option changes."""

    PIECES = auto()
    JOINTS = auto()
    PICTURE = auto()  # it is about one photo, and lapses with that
    FILES = auto()


class Lasts(IntEnum):
    """How far an option of one job carries over into the next export."""

    NOT = auto()
    MACHINE = auto()  # for the same machine
    KIND = auto()  # for any of its kind
    PRODUCT = auto()  # for any that can follow
    FOLDER = auto()  # it is about files that belong to no machine, so the latest job's counts


@dataclass(frozen=True)
class Option:
    default: Any
    group: str
    type: ValueType
    help: str
    label: str = ""  # in the editor; by default, the name in words
    words: Mapping[str, str] = field(default_factory=dict)  # the editor's, for choices whose names say too little
    flag: str = ""  # by default, the name with hyphens
    otherwise: str = ""  # what a default of None amounts to
    leading: bool = False  # the editor shows it unfolded, unless a card says which to show
    pictured: bool = False  # the editor shows its choices as small pictures
    affects: Affects = Affects.FILES
    lasts: Lasts = Lasts.NOT
    selects: str = ""  # the kind of puzzle, or the picture method, that giving it asks for
    sets: str = ""  # the key of a profile that it overrides
    needs: str = ""  # what a machine must be able to do for that: a field of `Abilities`
    name: str = ""

    @property
    def usual(self) -> str:
        """The default, in words. Empty if it is to do nothing."""
        if isinstance(self.default, tuple):
            return self.otherwise or ",".join(map(str, self.default))
        return self.otherwise or str(self.default or "")

    def typed(self, text: Any) -> Any:
        """What a flag or a field holds, as a program would give it: plain numbers as numbers, the rest as it is."""
        if text is None or text == "":
            return self.default
        return self.read(text) if self.type.__class__ in (Number, WholeNumber) else text

    def is_turned_off(self, value: Any) -> bool:
        """False undoes what an earlier job had. Only a switch with a default of its own has a further meaning."""
        return value is False and self.lasts > Lasts.NOT and not (isinstance(self.type, Switch) and self.otherwise)

    def read(self, value: Any) -> Any:
        value = self.default if self.is_turned_off(value) else value
        if isinstance(value, Usual) or (value is None and self.default is None):
            return value
        return self.type.read(value, option_ref(self.name))


def option(default: Any, group: str, value_type: ValueType, help: str, **more: Any) -> Any:
    """A dataclass field. The keywords are those of `Option`."""
    return field(default=default, metadata={Option: Option(default, group, value_type, help, **more)})


def declared(record: type) -> dict[str, Option]:
    """A dataclass's options, by name. A subclass may narrow their types."""
    return dict(_declared(record))


@cache
def _declared(record: type) -> dict[str, Option]:
    options = {}
    for entry in (entry for base in record.__mro__[::-1] if is_dataclass(base) for entry in fields(base)):
        if bare := entry.metadata.get(Option):
            name = entry.name
            label, flag = name.replace("_", " ").capitalize(), f"--{name.replace('_', '-')}"
            options[name] = replace(bare, name=name, label=bare.label or label, flag=bare.flag or flag)
    return options


def affecting(record: type, what: Affects) -> list[str]:
    return [name for name, each in declared(record).items() if each.affects & what]


def parse(record: type[Record], values: Mapping[str, Any]) -> Record:
    """Each value checked and made definite: lengths in millimetres, names in small letters, lists as tuples."""
    return record(**{name: each.read(values.get(name, each.default)) for name, each in declared(record).items()})


def given(record: Any) -> dict[str, Any]:
    """The values that are not the defaults, as they were given."""
    values = {name: (getattr(record, name), each.default) for name, each in declared(type(record)).items()}
    return {
        name: value
        for name, (value, default) in values.items()
        if value != default or isinstance(default, Usual) != isinstance(value, Usual)
    }

"""An option is a field of a frozen dataclass, declared with `option`."""

from dataclasses import dataclass, field, fields, replace
from typing import Any

from jigsaw_fab.options.kinds import Kind, Number, Whole
from jigsaw_fab.wording import mention


class Usual(str):
    """A default that another option may overrule, unlike the same word given on purpose."""


@dataclass(frozen=True)
class Option:
    default: Any
    group: str
    kind: Kind
    help: str
    label: str = ""  # in the editor; by default, the name in words
    flag: str = ""  # by default, the name with hyphens
    otherwise: str = ""  # what a default of None amounts to
    leading: bool = False  # one of the few that the editor shows first
    pictured: bool = False  # the editor shows its choices as small pictures
    per_layout: bool = False  # only the layouts that list it take it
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
        return self.read(text) if type(self.kind) in (Number, Whole) else text

    def read(self, value: Any) -> Any:
        return None if value is None and self.default is None else self.kind.read(value, mention(self.name))


def option(default: Any, group: str, kind: Kind, help: str, **more: Any) -> Any:
    """A dataclass field. The keywords are those of `Option`."""
    return field(default=default, metadata={Option: Option(default, group, kind, help, **more)})


def declared(record: type) -> dict[str, Option]:
    """A dataclass's options, by name."""
    options = {}
    for entry in fields(record):
        name, bare = entry.name, entry.metadata[Option]
        label, flag = name.replace("_", " ").capitalize(), f"--{name.replace('_', '-')}"
        options[name] = replace(bare, name=name, label=bare.label or label, flag=bare.flag or flag)
    return options


def read_options(record: Any) -> dict[str, Any]:
    """Each value checked and made definite: lengths in millimetres, names in small letters, lists as tuples."""
    return {name: each.read(getattr(record, name)) for name, each in declared(type(record)).items()}


def given(record: Any) -> dict[str, Any]:
    """The values that are not the defaults, as they were given."""
    values = {name: (getattr(record, name), each.default) for name, each in declared(type(record)).items()}
    return {
        name: value
        for name, (value, default) in values.items()
        if value != default or isinstance(default, Usual) != isinstance(value, Usual)
    }

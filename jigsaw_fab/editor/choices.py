"""All that the maker has asked for, whether it applies just now or not. Each step of the history has its own."""

from collections.abc import Mapping
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BaseModel, ConfigDict

from jigsaw_fab.design.rules import KINDS, kind_asked_for
from jigsaw_fab.editor.messages import Typed
from jigsaw_fab.options.declaration import declared, given
from jigsaw_fab.options.design import Design, Request

_Scalar = bool | int | float | str | None
Given = dict[str, _Scalar | Annotated[list[_Scalar], AfterValidator(tuple)] | tuple[_Scalar, ...]]
"""The design options that are not at their defaults."""

FIRST: Given = {"size": "300", "pieces": 150}
INSCRIBED = ("engrave", "engrave_back", "caption")  # these are not held here: each inscription knows its own request


class Aside(BaseModel):
    """A choice that cannot be followed for now. It is tried again with each new design."""

    option: str
    entry: str = ""  # if it is just one of a list
    reason: str


class Choices(BaseModel):
    model_config = ConfigDict(frozen=True)

    card: str = ""  # that the puzzle was started from
    design: Given = FIRST
    by_kind: dict[str, Given] = {}  # for the options that a kind decides: a board's size is not a jigsaw's
    placed_on: str = ""  # the kind of puzzle on which the whimsies got their places
    aside: list[Aside] = []
    making: Typed = {}  # the fabrication options
    by_machine: dict[str, Typed] = {}  # those of them that were typed for a machine which is not chosen now
    notes: list[str] = []  # what was told when the design was drawn
    ids: list[str] = []  # of the whimsies, and then of the inscriptions

    @classmethod
    def of(cls, design: Design, **more: Any) -> Self:
        """Those that give this design."""
        blank = cls(design={}, **more).changed(given(design))
        decided = {name: value for name, value in FIRST.items() if name in KINDS[blank.kind].decides}
        return blank.having(design=blank.design | decided, placed_on=blank.kind)

    def having(self, **fields: Any) -> Self:
        return self.model_copy(update=fields)

    @property
    def kind(self) -> str:
        choosing: dict[str, Any] = {name: value for name, value in self.design.items() if _chooses_kind(name)}
        return kind_asked_for(Request.of(Design(**choosing)))

    @property
    def asked(self) -> Design:
        """Of the present kind, though that may refuse some of it."""
        kind = self.kind
        values: dict[str, Any] = {name: value for name, value in self.design.items() if name not in KINDS[kind].decides}
        values |= self.by_kind.get(kind, {})
        return Design(**values)

    @property
    def request(self) -> Request:
        return Request.of(self.asked)

    @property
    def unused(self) -> list[str]:
        """The options that the present kind refuses, but for any that would lead to another kind."""
        refused = KINDS[self.kind].refused(self.request)
        return [name for name in refused if not declared(Design)[name].selects]

    def changed(self, values: Mapping[str, Any]) -> Self:
        """What chooses the kind comes first, since the rest is asked of that kind."""
        choices, options = self, declared(Design)
        for name in sorted(values, key=lambda name: (not options[name].selects, not _chooses_kind(name))):
            if name in INSCRIBED:
                continue
            kind = choices.kind
            if name in KINDS[kind].decides:
                own = _with(choices.by_kind.get(kind, {}), name, values[name])
                choices = choices.having(by_kind=choices.by_kind | {kind: own})
            else:
                choices = choices.having(design=_with(choices.design, name, values[name]))
        return choices


def _chooses_kind(name: str) -> bool:
    return name == "layout" or bool(declared(Design)[name].selects)


def _with(values: Given, name: str, value: Any) -> Given:
    return {key: each for key, each in values.items() if key != name} | given(Design(**{name: value}))

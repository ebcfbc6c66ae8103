"""`--whimsy THEME:N`: so many different figures of a theme."""

import itertools
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from jigsaw_fab.catalogue import everyday_figures, figures_by_theme
from jigsaw_fab.errors import InputError
from jigsaw_fab.messages import option_ref, typed_or_shown
from jigsaw_fab.options.values import split_place

MIXED = "mixed"
_MOST_DIGITS = 6  # of a count


class ThemeRequest(NamedTuple):
    theme: str
    number: int

    def __str__(self) -> str:
        return f"{self.theme}:{self.number}"

    @property
    def in_words(self) -> str:
        return typed_or_shown(
            str(self), f"{self.number} of {'the everyday themes' if self.theme == MIXED else self.theme}"
        )


def theme_names() -> list[str]:
    return [*figures_by_theme(), MIXED]


def read_theme_request(request: str) -> ThemeRequest | None:
    """None if the request names no theme."""
    what, place = split_place(request)
    theme, _, count = (part.strip() for part in what.lower().partition(":"))
    if theme not in theme_names():
        return None
    if place or not (count.isdecimal() and len(count) <= _MOST_DIGITS and int(count)):
        raise InputError(
            f"{option_ref('whimsies')} '{request}' cannot be read. A theme takes a count of 1 or more, and no place.\n"
            + typed_or_shown(f"Write it like {option_ref('whimsies', ThemeRequest(theme, 6))}.")
        )
    return ThemeRequest(theme, int(count))


def chosen_figures(asked: Sequence[ThemeRequest], taken: Collection[str], rng: np.random.Generator) -> list[str]:
    """All different, and none that is taken already. A mixed request takes from each theme in turn."""
    chosen = list[str]()
    for request in sorted(asked, key=lambda request: request.theme == MIXED):
        shuffled = [rng.permutation(names).tolist() for names in _offered(request.theme)]
        in_turn = itertools.chain(*itertools.zip_longest(*(shuffled[at] for at in rng.permutation(len(shuffled)))))
        names = [name for name in in_turn if name and name not in chosen and name not in taken]
        if len(names) < request.number:
            raise _too_many(request, len(names))
        chosen += names[: request.number]
    return chosen


def _offered(theme: str) -> list[list[str]]:
    return list(everyday_figures().values()) if theme == MIXED else [list(figures_by_theme()[theme])]


def _too_many(request: ThemeRequest, left: int) -> InputError:
    theme, whole = request.theme, sum(map(len, _offered(request.theme)))
    used = f", and {whole - left} of them are in the puzzle already" if left < whole else ""
    remedy = f"Ask for {ThemeRequest(theme, left).in_words}" if left else "Leave it out"
    more = "" if theme == MIXED else f", and take the rest from another theme{typed_or_shown(f' or from {MIXED}')}"
    return InputError(
        f"The theme {theme} has {whole} figures{used}, so {request.in_words} is too many.\n{remedy}{more}.",
        field="whimsies",
    )

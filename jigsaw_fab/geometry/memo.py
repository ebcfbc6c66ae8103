"""Keeping what was worked out for a curve, since an edit leaves nearly all of a puzzle's curves as they are."""

from collections.abc import Callable, Iterable, Sequence
from typing import Generic, TypeVar
from weakref import WeakKeyDictionary

from jigsaw_fab.geometry.curve import Curve

Result = TypeVar("Result")


class Memo(Generic[Result]):
    """Work on many curves, done once for each. A result goes when its curve does."""

    def __init__(self, work: Callable[[list[Curve]], Iterable[Result]]) -> None:
        self._work, self._known = work, WeakKeyDictionary[Curve, Result]()

    def __call__(self, curves: Sequence[Curve]) -> list[Result]:
        if new := [curve for curve in curves if curve not in self._known]:
            self._known.update(dict(zip(new, self._work(new), strict=True)))
        return [self._known[curve] for curve in curves]

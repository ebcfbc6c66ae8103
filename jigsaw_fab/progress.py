"""How slow steps tell a caller where they are. The library itself never prints."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

Progress = Callable[[str, int, int], None]
"""Called with a step's name, the work done and the work in all."""

Sketch = Callable[[], Sequence[Any]]
"""Gives the lines of an unfinished puzzle, as arrays of points. It is called only if someone looks."""

T = TypeVar("T")

_onlooker = ContextVar[Callable[[Sketch], None] | None]("onlooker", default=None)


def silent(step: str, done: int, total: int) -> None:
    """Report nothing."""


def track(items: Sequence[T], step: str, progress: Progress) -> Iterator[T]:
    for done, item in enumerate(items):
        progress(step, done, len(items))
        yield item
    progress(step, len(items), len(items))


def show(sketch: Sketch) -> None:
    if onlooker := _onlooker.get():
        onlooker(sketch)


@contextmanager
def looking_on(onlooker: Callable[[Sketch], None]) -> Iterator[None]:
    """It is given every sketch that this thread shows."""
    token = _onlooker.set(onlooker)
    try:
        yield
    finally:
        _onlooker.reset(token)

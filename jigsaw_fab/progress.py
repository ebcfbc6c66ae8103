"""How slow steps tell a caller where they are. The library itself never prints."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

Progress = Callable[[str, int, int], None]
"""Called with a step's name, the work done and the work in all."""

T = TypeVar("T")


def silent(step: str, done: int, total: int) -> None:
    """Report nothing."""


def track(items: Sequence[T], step: str, progress: Progress) -> Iterator[T]:
    for done, item in enumerate(items):
        progress(step, done, len(items))
        yield item
    progress(step, len(items), len(items))

"""Whole-array work in parts small enough for the processor's cache, on all its cores."""

import math
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence, Sized
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from itertools import chain
from typing import Any, TypeVar

import numpy as np
import shapely
from numpy.typing import NDArray

_CHUNK, _POINTS_A_CHUNK = 125, 16_000  # pieces; and of their outlines
_MOST_THREADS = 8  # each holds a chunk's arrays in memory
_FEW = 100  # pieces or edges

Item = TypeVar("Item")
Result = TypeVar("Result")


def few_at_a_time(items: Sequence[Item]) -> Iterator[Sequence[Item]]:
    """Arrays for a whole large puzzle would take several times the memory of the puzzle itself."""
    return (items[first : first + _FEW] for first in range(0, len(items), _FEW))


def in_chunks(work: Callable[[NDArray[Any]], NDArray[Any]], shapes: NDArray[Any]) -> NDArray[Any]:
    """The same as `work(shapes)`."""
    count = min(math.ceil(shapely.get_num_coordinates(shapes).sum() / _POINTS_A_CHUNK), len(shapes))
    return work(shapes) if count < 2 else np.concatenate(list(on_all_cores(work, np.array_split(shapes, count))))


def each_in_chunks(work: Callable[[Sequence[Item]], Iterable[Result]], items: Sequence[Item]) -> Iterator[Result]:
    """The same for work that gives a result for each item. They come as they are ready."""
    if len(items) <= _CHUNK:
        return iter(work(items) if items else ())
    parts = (items[first : first + _CHUNK] for first in range(0, len(items), _CHUNK))
    return chain.from_iterable(on_all_cores(lambda part: list(work(part)), parts))


def on_all_cores(work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """The same as `map`, a few items ahead. Threads suffice, since NumPy and Shapely let go of Python's lock."""
    threads = min(os.cpu_count() or 1, _MOST_THREADS)
    if threads <= 1 or (isinstance(items, Sized) and len(items) < 2):
        yield from map(work, items)
        return
    pool, waiting = ThreadPoolExecutor(threads), deque[Future[Result]]()
    try:
        for item in items:
            waiting.append(pool.submit(work, item))
            if len(waiting) > threads:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def in_background(work: Callable[[], Result]) -> Iterator[Future[Result]]:
    """On another core while the block runs. It pays for long calls to a library."""
    with ThreadPoolExecutor(1) as pool:
        yield pool.submit(work)

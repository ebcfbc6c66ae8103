"""Whole-array work in parts small enough for the processor's cache, on all its cores."""

import math
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

_CHUNK = 125  # pieces
_MOST_THREADS = 8  # each holds a chunk's arrays in memory
_FEW = 200  # pieces or edges

Item = TypeVar("Item")
Result = TypeVar("Result")


def few_at_a_time(items: Sequence[Item]) -> Iterator[Sequence[Item]]:
    """Arrays for a whole large puzzle would take several times the memory of the puzzle itself."""
    return (items[first : first + _FEW] for first in range(0, len(items), _FEW))


def in_chunks(work: Callable[[NDArray[Any]], NDArray[Any]], items: NDArray[Any]) -> NDArray[Any]:
    """The same as `work(items)`."""
    if len(items) <= _CHUNK:
        return work(items)
    return np.concatenate(list(on_all_cores(work, np.array_split(items, math.ceil(len(items) / _CHUNK)))))


def on_all_cores(work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """The same as `map`, a few items ahead. Threads suffice, since NumPy and Shapely let go of Python's lock."""
    threads = min(os.cpu_count() or 1, _MOST_THREADS)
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

"""The inner loops, in C. Each is called by keyword, with the names and types that its C declaration gives.

A call lets go of Python's lock. docs/architecture.md says why they are not written for Numba.
"""

import ctypes
import re
import sys
import threading
from collections.abc import Callable, Mapping
from functools import cache, partial
from typing import Any

import numpy as np

from jigsaw_fab.kernels.build import compile_library, library_path, source_text

_TYPES = {
    "size": np.int64,
    "double": np.float64,
    "float": np.float32,
    "point": np.complex128,
    "bool": np.bool_,
    "char": np.uint8,
}
_COMPILING = threading.Lock()
_PARAMETER = re.compile(r"(const )?(\w+) (\*?)(\w+)")


def run(kernel: str, **arguments: Any) -> int:
    """An array that the kernel writes must be contiguous, and of its type."""
    function, converters = _kernel(kernel)
    held = [convert(arguments[name]) for name, convert in converters.items()]
    result: int = function(*(each.ctypes.data if isinstance(each, np.ndarray) else each for each in held))
    if result < 0:
        raise MemoryError(kernel)
    return result


def pairs(kernel: str, likely: int, **arguments: Any) -> Any:
    """The rows of two indices that a kernel finds. It runs again if there are more than is likely."""
    found = np.empty((likely, 2), np.int64)
    count = run(kernel, **arguments, pairs=found, room=likely)
    return found[:count] if count <= likely else pairs(kernel, count, **arguments)


def records(struct: str, columns: Mapping[str, Any]) -> Any:
    """An array of a C struct, from a column or a single value for each field. Any other field is 0."""
    made = np.zeros(max(map(np.size, columns.values())), _layout(struct))
    for name in columns.keys() & set(made.dtype.names or ()):
        made[name] = columns[name]
    return made


@cache
def _library() -> ctypes.CDLL:
    with _COMPILING:
        if not library_path().exists():  # only in a clone, whose C has changed since it was installed
            print("Compiling jigsaw-fab's kernels. This happens once.", file=sys.stderr)
            compile_library()
    return ctypes.CDLL(str(library_path()))


@cache
def _kernel(name: str) -> tuple[Any, dict[str, Callable[[Any], Any]]]:
    function = getattr(_library(), name)
    [declared] = re.findall(rf"KERNEL {name}\((.*?)\)", source_text(), re.DOTALL)
    parameters = _PARAMETER.findall(declared)
    function.restype = ctypes.c_int64
    function.argtypes = [
        ctypes.c_void_p if pointer else np.ctypeslib.as_ctypes_type(_TYPES[kind]) for _, kind, pointer, _ in parameters
    ]
    return function, {each[3]: _converter(*each[:3]) for each in parameters}


def _converter(const: str, kind: str, pointer: str) -> Callable[[Any], Any]:
    if not pointer:
        return int if kind == "size" else bool if kind == "bool" else float
    dtype = np.dtype(_TYPES[kind]) if kind in _TYPES else _layout(kind)

    def to_write(given: Any) -> Any:
        if given.dtype != dtype or not given.flags.carray:
            raise TypeError(f"A kernel can write only into a contiguous array of {kind}.")
        return given

    return partial(np.ascontiguousarray, dtype=dtype) if const else to_write


@cache
def _layout(struct: str) -> np.dtype[np.void]:
    [fields] = re.findall(rf"typedef struct {{([^}}]*)}} {struct};", source_text())
    lines = re.findall(r"^ *(\w+) ([\w, ]+);", fields, re.MULTILINE)
    return np.dtype([(name, _TYPES[kind]) for kind, names in lines for name in names.split(", ")], align=True)

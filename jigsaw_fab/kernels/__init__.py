"""The inner loops, in C. Each is called by keyword, with the names and types that its C declaration gives.

A call lets go of Python's lock. docs/architecture.md says why they are not written for Numba.
"""

import ctypes
import re
import sys
import threading
from collections.abc import Callable, Mapping
from functools import cache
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
    """An array that the kernel writes must be contiguous, and of its type. Structs may be given as columns."""
    function, converters = _kernel(kernel)
    held = [convert(arguments[name]) for name, convert in converters.items()]
    result: int = function(*(each.ctypes if isinstance(each, np.ndarray) else each for each in held))
    if result < 0:
        raise MemoryError(kernel)
    return result


def records(struct: str, columns: Mapping[str, Any]) -> Any:
    """An array of a C struct, from a column or a single value for each field."""
    made = np.empty(max(map(np.size, columns.values())), _layout(struct))
    for name in made.dtype.names or ():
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
    function.restype = ctypes.c_int64
    [declared] = re.findall(rf"KERNEL {name}\((.*?)\)", source_text(), re.DOTALL)
    return function, {each[3]: _converter(*each[:3]) for each in _PARAMETER.findall(declared)}


def _converter(const: str, kind: str, pointer: str) -> Callable[[Any], Any]:
    if kind not in _TYPES:
        return lambda given: records(kind, given) if isinstance(given, Mapping) else given.view(_layout(kind))
    if not pointer:
        return np.ctypeslib.as_ctypes_type(np.dtype(_TYPES[kind]))
    if const:
        return lambda values: np.ascontiguousarray(values, _TYPES[kind])
    return np.ctypeslib.ndpointer(_TYPES[kind], flags=["C", "W"]).from_param


@cache
def _layout(struct: str) -> np.dtype[np.void]:
    [fields] = re.findall(rf"typedef struct {{([^}}]*)}} {struct};", source_text())
    lines = re.findall(r"^ *(\w+) ([\w, ]+);", fields, re.MULTILINE)
    return np.dtype([(name, _TYPES[kind]) for kind, names in lines for name in names.split(", ")], align=True)

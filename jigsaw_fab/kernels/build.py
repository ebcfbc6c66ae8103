"""Compiling the kernels with Zig's C compiler, which pip fetches as a wheel. It imports nothing of the package."""

import os
import subprocess
import sys
import zlib
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

_FOLDER = Path(__file__).parent
_SUFFIX = {"win32": ".dll", "darwin": ".dylib"}.get(sys.platform, ".so")
# For any processor of the kind, and with no fused arithmetic, so that a seed gives the same puzzle on each.
_FLAGS = ("-O3", "-mcpu=baseline", "-ffp-contract=off", "-fno-math-errno", "-fcx-limited-range", "-shared", "-s")


@cache
def source_text() -> str:
    return "".join(path.read_text("utf-8") for path in sorted(_FOLDER.glob("*.[ch]")))


def library_path() -> Path:
    """It is named after its source, so a stale one is never loaded."""
    return _FOLDER / f"kernels-{zlib.crc32(source_text().encode()):08x}{_SUFFIX}"


def compile_library() -> Path:
    library = library_path()
    with TemporaryDirectory(dir=_FOLDER) as scratch:
        built = Path(scratch, library.name)
        caches = dict.fromkeys(("ZIG_GLOBAL_CACHE_DIR", "ZIG_LOCAL_CACHE_DIR"), scratch)
        command = [sys.executable, "-m", "ziglang", "cc", *_FLAGS, "-o", str(built), *map(str, _FOLDER.glob("*.c"))]
        subprocess.run(command, check=True, env=os.environ | caches)
        built.replace(library)
    for stale in set(_FOLDER.glob(f"kernels-*{_SUFFIX}")) - {library}:
        stale.unlink(missing_ok=True)
    return library

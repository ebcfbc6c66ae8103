"""HEIC, which Pillow reads only through a plugin."""

from contextlib import suppress
from functools import cache
from importlib import import_module

# The first is kept up to date, but its wheels hold an encoder under the GPL. So only the second is a dependency.
_PLUGINS = ("pillow_heif", "pi_heif")
_BRANDS = (b"heic", b"heix", b"heim", b"heis", b"hevc", b"hevx")
_LONGEST_HEADER = 64  # bytes of the first box, which lists the brands

NO_PLUGIN = (
    "is a HEIC photo, and no reader for that is installed.\n"
    'Save it as JPEG, or run "pip install pillow-heif" where jigsaw-fab is installed.'
)


@cache
def register_plugin() -> bool:
    """Whether there is one."""
    for name in _PLUGINS:
        with suppress(ImportError):
            import_module(name).register_heif_opener()
            return True
    return False


def is_heic(data: bytes) -> bool:
    return data.startswith(b"ftyp", 4) and any(brand in data[:_LONGEST_HEADER] for brand in _BRANDS)

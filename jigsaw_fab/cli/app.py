"""The `jigsaw-fab` command: how a refusal reaches the terminal."""

import atexit
import gc
import io
import logging
import os
import sys
import warnings
from typing import NoReturn

from jigsaw_fab.cli.words import rejoined
from jigsaw_fab.errors import JigsawError, unforeseen
from jigsaw_fab.interrupts import watching
from jigsaw_fab.messages import with_option_names
from jigsaw_fab.options.names import as_flag

REFUSED, _BROKEN = 2, 70  # exit statuses; the second is the usual one for a fault in the program
_OBJECTS_UNCOLLECTED = 500_000  # more than the libraries and a puzzle of 1,000 pieces make
_LARGE_BLOCK = 16_000_000  # bytes


def _skip_last_collection() -> None:
    if "manifold3d" not in sys.modules:  # it would report what is left as leaks
        gc.freeze()


def main(arguments: list[str] | None = None) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    if arguments is None:
        # A puzzle is a great many small objects that all live to the end, so collecting them only costs time.
        gc.set_threshold(_OBJECTS_UNCOLLECTED)
        atexit.register(_skip_last_collection)
        # Once it has freed a block this large, glibc keeps smaller ones for reuse, and arrays cost no fresh pages.
        bytes(_LARGE_BLOCK)
        os.environ.setdefault("PILLOW_BLOCK_SIZE", "1m")  # so that pictures can reuse them too
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its idle threads would spin on the cores that we use
        os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")  # it would search every installed package for them
        _quieten_libraries()
    with watching() as ctrl_c:
        try:
            # Loaded here, so that Ctrl-C is already watched for.
            from jigsaw_fab.cli.commands import app

            words = sys.argv[1:] if arguments is None else arguments
            # Click expands wildcards for Windows only in arguments that it fetches itself.
            app(arguments if rejoined(words) == words else rejoined(words), prog_name="jigsaw-fab")
        except BaseException as error:
            if isinstance(error, SystemExit) and not error.code:
                raise
            if ctrl_c.pressed:
                _refuse("Stopped. Nothing was changed; run the command again to start over.")
            if isinstance(error, JigsawError):
                _refuse(with_option_names(error.template, as_flag))
            if isinstance(error, MemoryError):
                _refuse("There is not enough memory. Use a smaller photo or fewer pieces.")
            if isinstance(error, OSError) and error.filename:
                _refuse(f"{error.filename} cannot be used: {error.strerror}. Check the path.")
            if isinstance(error, Exception) and arguments is None and not sys.flags.dev_mode:
                _refuse(f"{unforeseen(error)}\nWith PYTHONDEVMODE=1 set, the same command gives the details.", _BROKEN)
            raise


def _quieten_libraries() -> None:
    """Their warnings are for programmers, who still get them with Python's -W or its development mode."""
    if not sys.warnoptions:
        warnings.simplefilter("ignore")
        logging.getLogger().addHandler(logging.NullHandler())


def _refuse(message: str, status: int = REFUSED) -> NoReturn:
    print(f"jigsaw-fab: {message}", file=sys.stderr)
    sys.exit(status)

"""The editor as its icon starts it: with no terminal, and with the work in the maker's documents."""

import os
import select
import sys
import threading
import time
import traceback
import webbrowser
from contextlib import redirect_stderr, redirect_stdout, suppress
from pathlib import Path

import filelock
import platformdirs

_IDLE = 1800  # seconds without a request, after which no page can be open
_STARTING, _GLANCE = 60, 0.2  # seconds that a second click waits for the first, and between its looks
_LOCK, _ADDRESS, _LOG = ".editor-lock", ".editor-address", "editor-log.txt"


def work_folder() -> Path:
    return platformdirs.user_documents_path() / "Jigsaws"


def main() -> None:
    """A second click shows the editor that is running already."""
    (folder := work_folder()).mkdir(parents=True, exist_ok=True)
    os.chdir(folder)
    for _ in range(round(_STARTING / _GLANCE)):
        with suppress(filelock.Timeout), filelock.FileLock(_LOCK, timeout=0):
            Path(_ADDRESS).unlink(missing_ok=True)
            return _run_with_log(folder / _LOG)
        time.sleep(_GLANCE)
        with suppress(FileNotFoundError):
            if address := Path(_ADDRESS).read_text("utf-8"):
                webbrowser.open(address)
                return None
    return None


def _run_with_log(log: Path) -> None:
    with log.open("w", buffering=1, encoding="utf-8") as file, redirect_stdout(file), redirect_stderr(file):
        try:
            _serve()
        except Exception:
            print(f"The jigsaw-fab editor has stopped. Your work is in {log.parent}.\n\n{traceback.format_exc()}")
            webbrowser.open(log.as_uri())
            sys.exit(1)


def _serve() -> None:
    from jigsaw_fab.editor.server import serving  # slow to load, and a second click does not need it

    with serving(None, None) as (server, address, _):
        Path(_ADDRESS).write_text(address, "utf-8")
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()  # some wait for the page
        while select.select([server], [], [], _IDLE)[0]:
            server.handle_request()


if __name__ == "__main__":
    main()

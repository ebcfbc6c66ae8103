"""Starting the editor."""

import hashlib
import logging
import socket
import webbrowser
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from werkzeug.serving import BaseWSGIServer, make_server

from jigsaw_fab.editor.history import History
from jigsaw_fab.editor.routes import create_app
from jigsaw_fab.editor.workspace import Workspace
from jigsaw_fab.errors import InputError
from jigsaw_fab.files import puzzle_file, read_file
from jigsaw_fab.interrupts import still_watching_after
from jigsaw_fab.jobs.folder import numbered_folders
from jigsaw_fab.messages import option_ref
from jigsaw_fab.options.commands import EditOptions
from jigsaw_fab.options.declaration import declared
from jigsaw_fab.storage.folder_lock import BusyError, locked_folder

_HOST = "127.0.0.1"
_USUAL_PORT = 8642


def edit(
    file: str | Path | None = None,
    *,
    port: int | None = None,
    browser: bool = True,
    ready: Callable[[str, Path], None] | None = None,
) -> None:
    """Serve the editor on a photo or a saved puzzle until interrupted.

    `ready` is called with the page's address and the folder that keeps the work. Starting again on the
    same file takes that work up.
    """
    with serving(file, port) as (server, address, folder):
        if ready:
            ready(address, folder)
        if browser:
            webbrowser.open(address)
        server.serve_forever()


@contextmanager
def serving(file: str | Path | None, port: int | None) -> Iterator[tuple[BaseWSGIServer, str, Path]]:
    """A server that is ready to run, its page's address, and the folder that keeps the work."""
    start = None if file is None else puzzle_file(file)
    digest = hashlib.sha256(read_file(start, "file")).hexdigest()[:8] if start else "new"
    with _listen(port) as listener, _work_folder(f"editor-{digest}") as folder:
        with still_watching_after():
            app = create_app(Workspace(History(folder), start))
        port = listener.getsockname()[1]
        logging.getLogger("werkzeug").setLevel(logging.ERROR)
        with make_server(_HOST, port, app, threaded=True, fd=listener.fileno()) as server:
            yield server, f"http://{_HOST}:{port}/", folder


@contextmanager
def _work_folder(stem: str) -> Iterator[Path]:
    """A second editor on the same file gets a folder of its own."""
    with ExitStack() as claim:
        for folder in numbered_folders(stem):
            with suppress(BusyError):
                claim.enter_context(locked_folder(folder))
                break
        yield folder


def _listen(port: int | None) -> socket.socket:
    """The usual port lets an open page find a restarted server. If it is taken, any free one serves."""
    port = declared(EditOptions)["port"].read(port)
    try:
        return socket.create_server((_HOST, _USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return socket.create_server((_HOST, 0))
        raise InputError(
            f"Port {port} cannot be used: {error.strerror}. Choose another {option_ref('port')}."
        ) from error

"""What the routes share while the editor runs."""

import shutil
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from flask import abort, current_app, request

from jigsaw_fab.editor.changes.redesign import with_options
from jigsaw_fab.editor.changes.variations import variations
from jigsaw_fab.editor.messages import VariationMessage
from jigsaw_fab.editor.tasks import Download, Tasks
from jigsaw_fab.editor.version import Version
from jigsaw_fab.editor.workspace import Workspace
from jigsaw_fab.jobs.job import Job
from jigsaw_fab.progress import Progress, silent
from jigsaw_fab.storage.reuse import without_unused_files

_STAMP_HEADER = "X-Puzzle"


class EditorState:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace, self.tasks, self.lock = workspace, Tasks(), threading.Lock()
        self.download: Download | None = None
        self.batch: tuple[bytes, str] | None = None  # the latest, as a zip with its name
        self._variations: dict[tuple[int, int], Version] = {}
        self._varied: Version | None = None  # what those are variations of
        # Within the work folder, so that the next start clears away what a killed server has left.
        self.scratch = workspace.history.folder.resolve() / "scratch"
        shutil.rmtree(self.scratch, ignore_errors=True)
        self.scratch.mkdir(parents=True, exist_ok=True)

    @contextmanager
    def as_shown(self) -> Iterator[Workspace]:
        """The work, for this request alone. It is refused if the page that asks shows something else."""
        with self.lock:
            if request.headers.get(_STAMP_HEADER) not in (None, self.workspace.stamp):
                abort(409, "The puzzle was changed in another tab, or the editor was started on another one.")
            yield self.workspace

    def version(self) -> Version:
        with self.as_shown() as workspace:
            return workspace.version

    def job(self, progress: Progress = silent) -> Job:
        with self.as_shown() as workspace:
            version, machines = workspace.version, workspace.machines
        return Job(without_unused_files(version.saved), version.measured_for_export, machines, progress)

    def variation(self, version: Version, message: VariationMessage, progress: Progress) -> Version:
        """Those that were shown are kept, so that the one which is picked is just that."""
        if version is not self._varied:
            self._varied, self._variations = version, {}
        key, known = (message.turn, message.index), self._variations
        if key not in known:
            [(_, changes)] = variations(version, message.turn)[message.index :][:1] or abort(404)
            known[key] = with_options(version, changes, progress)
        return known[key]

    def download_status(self, stamp: str) -> str | None:
        """Files for anything but what the page shows are stopped and thrown away."""
        if self.download and self.download.stamp != stamp:
            self.tasks.cancel("download")
            self.download = None
        if self.download and not (self.download.is_fetched or self.download.refusal):
            return "running" if self.download.is_running else "waiting"
        return None

    @contextmanager
    def folder(self) -> Iterator[Path]:
        """An empty one, for a while."""
        with tempfile.TemporaryDirectory(dir=self.scratch) as path:
            yield Path(path)


def editor_state() -> EditorState:
    return current_app.extensions["editor_state"]

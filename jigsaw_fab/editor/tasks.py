"""Long work, which the page can watch and cancel."""

import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from jigsaw_fab.editor.transfers import zipped
from jigsaw_fab.editor.wording import lines_on_page, reason_for
from jigsaw_fab.errors import CancelledError
from jigsaw_fab.formats.rows import format_rows
from jigsaw_fab.geometry.polylines import to_xy
from jigsaw_fab.jobs.delivery import deliver
from jigsaw_fab.jobs.folder import output_folder
from jigsaw_fab.jobs.job import Job
from jigsaw_fab.messages import listed
from jigsaw_fab.progress import Progress, Sketch, looking_on


@dataclass
class Task:
    step: str = "Starting"
    share: float = 0
    is_cancelled: bool = False
    sketch: Sketch | None = None

    def progress(self, step: str, done: int, total: int) -> None:
        if self.is_cancelled:
            raise CancelledError("Cancelled. Nothing has changed.")
        self.step, self.share = step, done / max(total, 1)

    def show(self, sketch: Sketch) -> None:
        self.sketch = sketch

    def sketched(self) -> str | None:
        """As SVG path data, with y down."""
        return self.sketch and "".join("M" + format_rows("%.1f %.1f ", to_xy(line.conj())) for line in self.sketch())


class Tasks:
    """At most one of each name counts."""

    def __init__(self) -> None:
        self._running: dict[str, Task] = {}

    def get(self, name: str) -> Task | None:
        return self._running.get(name)

    def cancel(self, name: str) -> None:
        if task := self.get(name):
            task.is_cancelled = True

    def start(self, name: str) -> Task:
        self.cancel(name)
        self._running[name] = task = Task()
        return task

    @contextmanager
    def running(self, name: str) -> Iterator[Progress]:
        task = self.start(name)
        try:
            with looking_on(task.show):
                yield task.progress
        finally:
            if self.get(name) is task:
                del self._running[name]


class Download:
    def __init__(self, job: Job, stamp: str, task: Task, scratch: Path) -> None:
        self.stamp, self.is_fetched = stamp, False
        self.name = f"{job.saved.name}.zip"
        self.machines = listed((profile.name for profile in job.machines.named), "and")
        self.archive: bytes | None = None
        self.notices: list[str] = []
        self.refusal: dict[str, object] | None = None
        threading.Thread(target=self._run, args=(replace(job, progress=task.progress), scratch), daemon=True).start()

    @property
    def is_running(self) -> bool:
        return self.archive is None and self.refusal is None

    def _run(self, job: Job, scratch: Path) -> None:
        try:
            with tempfile.TemporaryDirectory(dir=scratch) as own, output_folder(Path(own, job.saved.name)) as folder:
                self.notices = lines_on_page(deliver(job, folder, force=False).notices)
                job.progress("Packing", 0, 1)
                archive = zipped(folder)
            self.archive = archive
        except Exception as error:
            self.refusal = reason_for(error)

"""All of a puzzle's files as one zip. It is made in the background, so that it outlasts a reload of the page."""

import io
import tempfile
import threading
import zipfile
from dataclasses import replace
from pathlib import Path

from jigsaw_fab.editor.guards import on_page, reason_for
from jigsaw_fab.editor.tasks import Task
from jigsaw_fab.jobs.delivery import deliver
from jigsaw_fab.jobs.folder import output_folder
from jigsaw_fab.jobs.job import Job
from jigsaw_fab.storage.claims import LOCK
from jigsaw_fab.wording import listed


class Download:
    def __init__(self, job: Job, task: Task, scratch: Path) -> None:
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
                self.notices = list(map(on_page, deliver(job, folder, force=False).notices))
                job.progress("Packing", 0, 1)
                archive = zipped(folder)
            self.archive = archive
        except Exception as error:
            self.refusal = reason_for(error)


def zipped(folder: Path) -> bytes:
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for path in sorted(folder.rglob("*")):
            if path.is_file() and path.name != LOCK:
                archive.write(path, path.relative_to(folder))
    return packed.getvalue()

"""Pretrained models. Each is read from the maker's folder, and fetched into that from the hub if it is not there."""

import hashlib
import io
import os
import shutil
from pathlib import Path
from typing import Any, NamedTuple

from jigsaw_fab.errors import CancelledError, UnavailableError
from jigsaw_fab.files import home_folder
from jigsaw_fab.progress import Progress, silent


class Model(NamedTuple):
    repository: str  # on Hugging Face
    revision: str
    file: str
    sha256: str
    purpose: str  # as in "Finding faces"
    otherwise: str  # what can be done without it
    field: str | None = None
    saved_as: str = ""  # if its own name says nothing

    def path(self, progress: Progress = silent) -> Path:
        """Of the file, once it is known to be the right one."""
        path = _folder() / (self.saved_as or self.file)
        try:
            source = path if path.exists() else self._fetched(progress)
            with source.open("rb") as file:
                if hashlib.file_digest(file, "sha256").hexdigest() != self.sha256:
                    raise self._refusal("and the one here is damaged or is another file")
            if source != path:
                path.parent.mkdir(parents=True, exist_ok=True)
                Path(shutil.copyfile(source, path.with_name(f"{path.name}.{os.getpid()}"))).replace(path)
        except OSError as error:
            raise self._refusal(f"and its folder cannot be used: {error.strerror}") from error
        return path

    def _fetched(self, progress: Progress) -> Path:
        from huggingface_hub import hf_hub_download  # it is slow to load
        from tqdm import tqdm

        step = f"Fetching {self.repository}, once"

        class Told(tqdm):  # type: ignore[misc]
            """It tells the caller, and prints nothing."""

            def __init__(self, **settings: Any) -> None:
                super().__init__(total=settings.get("total"), initial=settings.get("initial", 0), file=io.StringIO())

            def display(self, *_: Any, **__: Any) -> None:
                progress(step, int(self.n), int(self.total or self.n + 1))

        try:
            return Path(hf_hub_download(self.repository, self.file, revision=self.revision, tqdm_class=Told))
        except CancelledError:
            raise
        except Exception as error:  # which kinds it raises depends on its version and on its HTTP library
            cause = next(iter(str(error.__cause__ or error).strip().splitlines()), type(error).__name__)
            raise self._refusal(f"and it could not be fetched: {cause.rstrip('.')}") from error

    def _refusal(self, problem: str) -> UnavailableError:
        return UnavailableError(
            f"{self.purpose} needs the file {self.file}, {problem}.\n"
            f"Get it from https://huggingface.co/{self.repository} and save it as "
            f"{_folder() / (self.saved_as or self.file)}. {self.otherwise}",
            field=self.field,
        )


def _folder() -> Path:
    return Path(os.environ.get("JIGSAW_FAB_MODELS") or home_folder() / "models")

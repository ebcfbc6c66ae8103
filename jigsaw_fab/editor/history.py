"""The undo history and its attachments, written to a folder at every step so that a crash loses nothing."""

import json
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from jigsaw_fab.editor.choices import Choices
from jigsaw_fab.editor.making import SETTINGS_FILE, read_making
from jigsaw_fab.editor.version import Version
from jigsaw_fab.errors import InputError
from jigsaw_fab.files import home_folder, read_file
from jigsaw_fab.messages import counted
from jigsaw_fab.options.design import Request
from jigsaw_fab.storage.commit import write_whole
from jigsaw_fab.storage.reader import parse_puzzle
from jigsaw_fab.storage.saved_puzzle import Attachment, SavedPuzzle
from jigsaw_fab.storage.writer import to_json

_NEAR = 5  # steps to either side that stay in memory
_STEPS = 100


class History:
    """A step whose file is damaged is passed over, and the file is left as it is."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._steps: list[int] = []  # each names a file
        self._position = -1
        self._versions: dict[int, Version] = {}

    def resume(self) -> list[str]:
        """Take up the work that is in the folder, if there is any. Gives a notice if some was damaged."""
        steps, position = self._listed()
        latest_first = [*reversed(steps[: position + 1]), *steps[position + 1 :]]
        found = next((step for step in latest_first if self._can_load(step)), None)
        if found is None:
            return [f"The work in {self.folder} is damaged, and is left there. This is a new start."] if steps else []
        damaged = latest_first[: latest_first.index(found)]
        self._steps = [step for step in steps if step not in damaged]
        self._position = self._steps.index(found)
        notice = f"{counted(len(damaged), 'step')} of your work could not be read. This is the nearest one that can."
        return [notice] if damaged else []

    @property
    def step(self) -> int | None:
        """No two versions ever have the same."""
        return self._steps[self._position] if self._steps else None

    @property
    def next_step(self) -> int:
        return max(self._on_disk(), default=0) + 1

    @property
    def current(self) -> Version:
        return self._load(self._steps[self._position])

    def can_go(self, by: int) -> bool:
        return 0 <= self._position + by < len(self._steps)

    def go(self, by: int) -> None:
        if not self.can_go(by):
            return
        if self._can_load(step := self._steps[self._position + by]):
            self._settle(self._steps, self._position + by)
        else:
            self._settle([other for other in self._steps if other != step], self._position + min(by, 0))
            raise InputError("That step is damaged, and is now left out. Try again for the one beyond it.")

    def push(self, version: Version) -> None:
        step, before = self.next_step, self._steps
        for each in version.saved.attachments:
            if each.data is not None and not (self.folder / each.sha256).is_file():
                self._write(each.sha256, each.data)
        self._write(f"choices-{step}.json", version.choices.model_dump_json().encode())
        self._write(f"step-{step}.json", to_json(version.saved).encode())
        self._versions[step] = version
        steps = [*self._steps[: self._position + 1], step][-_STEPS:]
        self._settle(steps, len(steps) - 1)
        for dropped in set(before) - set(steps):
            for kind in ("step", "choices"):
                (self.folder / f"{kind}-{dropped}.json").unlink(missing_ok=True)

    def fetch(self, wanted: Attachment) -> Attachment:
        """Attachments are kept by their digests. A puzzle saved from other work here finds its own in that folder."""
        for version in self._versions.values():
            for each in (*version.saved.photos, *version.saved.layers, *version.saved.sources):
                if each == wanted and each.data is not None:
                    return each
        for path in sorted(self.folder.parent.glob(f"*/{wanted.sha256}"))[:1]:
            return replace(wanted, data=read_file(path, "file"))
        return wanted

    def _listed(self) -> tuple[list[int], int]:
        """The steps and the position. Without their list, the steps' own files will do."""
        with suppress(OSError, ValueError, LookupError, TypeError):
            state = json.loads((self.folder / "history.json").read_bytes())
            steps, position = list(map(int, state["steps"])), int(state["position"])
            if 0 <= position < len(steps):
                return steps, position
        return (steps := self._on_disk()), len(steps) - 1

    def _on_disk(self) -> list[int]:
        numbers = (path.stem.removeprefix("step-") for path in self.folder.glob("step-*.json"))
        return sorted(int(number) for number in numbers if number.isdecimal())

    def _can_load(self, step: int) -> bool:
        with suppress(InputError):
            return bool(self._load(step))
        return False

    def _load(self, step: int) -> Version:
        if step not in self._versions:
            path = self.folder / f"step-{step}.json"
            saved = parse_puzzle(read_file(path, "step"), str(path), self.fetch)
            self._versions[step] = Version(replace(saved, notices=()), self._choices(step, saved))
        return self._versions[step]

    def _choices(self, step: int, saved: SavedPuzzle) -> Choices:
        """Earlier releases kept none, and had one file of fabrication options for all the steps."""
        with suppress(OSError, ValueError, TypeError, InputError):
            choices = Choices.model_validate_json((self.folder / f"choices-{step}.json").read_bytes())
            Request.of(choices.asked)
            return choices
        return Choices.of(
            saved.design, making=read_making(self.folder / SETTINGS_FILE) or read_making(home_folder() / SETTINGS_FILE)
        )

    def _settle(self, steps: list[int], position: int) -> None:
        self._write("history.json", json.dumps({"steps": steps, "position": position}).encode())
        self._steps, self._position = steps, position
        near = steps[max(position - _NEAR, 0) : position + _NEAR]
        self._versions = {step: version for step, version in self._versions.items() if step in near}

    def _write(self, name: str, data: bytes) -> None:
        write_whole(self.folder / name, data)

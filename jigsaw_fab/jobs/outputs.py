"""An output is one thing that a job writes, in as many formats as are asked for."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from PIL import Image

from jigsaw_fab.fabricate.cut.drawing import Drawing
from jigsaw_fab.fabricate.nest.sheets import Sheet
from jigsaw_fab.formats.png import write_png
from jigsaw_fab.progress import Progress, track


@dataclass(frozen=True, eq=False, kw_only=True)
class Output:
    name: str  # of its files, without their endings
    write: Callable[[Path], list[Path]]  # given that name in a folder; gives the files, the one to open first
    sheet: Sheet | None = None  # if the machine is loaded with it
    drawing: Drawing | None = None  # what a cutter does to that
    is_underside: bool = False  # of a sheet that another output cuts
    in_background: bool = False  # it is slow, and may be written beside the others
    thumbnail: Callable[[int], Image.Image] | None = None  # given the pixels along its longer side
    caption: str = ""


def png_output(name: str, draw: Callable[[], Image.Image]) -> Output:
    return Output(name=name, write=lambda stem: [write_png(Path(f"{stem}.png"), draw())])


class OutputSet(NamedTuple):
    outputs: Sequence[Output]
    folder: Path
    step: str  # as its progress is told


def write_outputs(
    sets: Sequence[OutputSet], progress: Progress, chore: Callable[[], None] | None = None
) -> list[dict[Output, list[Path]]]:
    """For each set, each output's files. Those for the background are written there one at a time.

    The chore is done by whichever thread is free first.
    """
    background, files = ThreadPoolExecutor(1), dict[Output, list[Path]]()
    for each in sets:
        each.folder.mkdir(parents=True, exist_ok=True)
    places = {output: each.folder / output.name for each in sets for output in each.outputs}
    try:
        slow = {
            output: background.submit(output.write, stem) for output, stem in places.items() if output.in_background
        }
        waiting = background.submit(chore) if chore else None
        for outputs, _, step in sets:
            for output in track([output for output in outputs if output not in slow], step, progress):
                files[output] = output.write(places[output])
        if chore and waiting and waiting.cancel():
            chore()
        for output in track(list(slow), "Writing the prints", progress) if slow else ():
            files[output] = slow[output].result()
        if waiting and not waiting.cancelled():
            waiting.result()
    finally:
        background.shutdown(cancel_futures=True)
    return [{output: files[output] for output in each.outputs} for each in sets]

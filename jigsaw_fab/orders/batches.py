"""From a table to a folder: every order is designed and checked, and only then is anything written."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from jigsaw_fab.artwork.photos.findings import Findings
from jigsaw_fab.design.sources import Files, gather
from jigsaw_fab.errors import CancelledError, InputError, JigsawError, OutputError
from jigsaw_fab.files import PUZZLE_FILE, exists
from jigsaw_fab.jobs.creation import Pictured, create, read_layers
from jigsaw_fab.jobs.delivery import deliver, write_machines
from jigsaw_fab.jobs.folder import staged
from jigsaw_fab.jobs.job import Job
from jigsaw_fab.jobs.machines import Machines, choose_machines
from jigsaw_fab.jobs.notices import price_notices
from jigsaw_fab.jobs.paperwork import Paperwork
from jigsaw_fab.jobs.report import MachineReport, Report
from jigsaw_fab.messages import counted, option_ref, some_of
from jigsaw_fab.options.design import Design
from jigsaw_fab.options.names import Notice
from jigsaw_fab.orders.rows import NAME, Row, columns_of, fault_in_words, named, rows_of, unused
from jigsaw_fab.orders.sharing import MANIFEST, Share, SharedJob, write_manifest
from jigsaw_fab.orders.tables import MOST_ROWS, read_table
from jigsaw_fab.progress import Progress, silent, track
from jigsaw_fab.storage.saved_puzzle import SavedPuzzle

_QUOTE = "quote.pdf"
_DENSITY = 16  # pixels to a millimetre, that are kept of a photo at least
_MOST_TOLD = 50  # faults


@dataclass(frozen=True, kw_only=True)
class Batch:
    """The result of `batch`."""

    folder: Path
    manifest: Path
    orders: tuple[Report, ...]  # their machines' files are those of the whole batch
    copies: int  # of them all
    machines: tuple[MachineReport, ...]
    notices: tuple[str, ...]


class Defaults(NamedTuple):
    """What a row has where its cells are empty."""

    design: Design
    files: Files
    pictured: Pictured
    machines: Machines


def make_batch(
    table_file: tuple[bytes, str],
    locate: Callable[[str], Path],
    defaults: Defaults,
    folder: Path,
    progress: Progress,
    *,
    force: bool,
) -> Batch:
    """`locate` finds a file that a cell names. The folder is already locked."""
    if defaults.machines.settings.only is not None:
        raise InputError(f"{option_ref('only')} remakes pieces of one puzzle. Use it on that order's own folder.")
    if not defaults.machines.writing:
        raise InputError(f"A batch needs one of a machine's own {option_ref('formats')}.")
    table, name = read_table(*table_file), table_file[1]
    columns = columns_of(table, name)
    rows = list(rows_of(table, columns, [each.name for each in defaults.machines.named]))
    if not 0 < (copies := sum(row.copies for row in rows)) <= MOST_ROWS:
        raise InputError(f"{name} asks for {counted(copies, 'puzzle')}. A batch has from 1 to {MOST_ROWS}.")
    _require_vacant(folder, rows, force)
    orders = list(_designed([row for row in rows if row.copies], locate, defaults, progress))
    _require_sound(name, [fault_in_words(table, columns, row, *fault) for row in rows for fault in row.faults])
    works = [
        SharedJob.of([Share(row, copy + 1, job.works[machine]) for row, job in orders for copy in range(row.copies)])
        for machine in range(len(defaults.machines.writing))
    ]
    with staged(folder, lambda _: True, force=force) as stage:
        reports = []
        for row, job in track(orders, "Saving the orders", progress):
            (stage / row.folder).mkdir()
            reports.append(replace(deliver(job, stage / row.folder, force=False), folder=folder / row.folder))
        machines = write_machines(works, stage, progress)
        write_manifest(stage / MANIFEST, works)
        if works[0].settings.packaging and works[0].machine.shop:
            Paperwork(orders[0][1].shown, is_one_of_many=True).write_quote(stage / _QUOTE, works)
    notices = [*table.notices, *unused(table, columns), *_in_common([row for row, _ in orders], reports)]
    notices += (f"{work.profile.name}: {each}" for work in works for each in price_notices(work))
    return Batch(
        folder=folder,
        manifest=folder / MANIFEST,
        orders=tuple(reports),
        copies=copies,
        machines=machines,
        notices=tuple(map(Notice, notices)),
    )


def _designed(
    rows: list[Row], locate: Callable[[str], Path], defaults: Defaults, progress: Progress
) -> Iterator[tuple[Row, Job]]:
    """Those that are sound. What is wrong in any other is added to its faults, so that all can be told at once."""
    layers = lru_cache(maxsize=1)(lambda photos: Pictured(read_layers(list(map(locate, photos)))))
    findings = Findings(defaults.pictured.found)
    for row in track(rows, "Designing the orders", progress):
        pictured = None
        try:
            pictured = layers(row.photos) if row.photos else defaults.pictured
            if not row.faults:
                yield row, _job(row, pictured, locate, defaults, findings)
        except CancelledError:
            raise
        except JigsawError as error:
            row.faults.append(("photo" if pictured is None else _option_at_fault(row, error), error.template))


def _option_at_fault(row: Row, error: JigsawError) -> str | None:
    """The one that the error is about if the row has it, or else one whose value the error quotes."""
    quoted = (key for key, value in row.design.items() if any(Path(each).name in str(error) for each in _words(value)))
    return error.field if error.field in row.design else next(quoted, error.field)


def _require_sound(name: str, faults: list[str]) -> None:
    if faults:
        more = [f"And {len(faults) - _MOST_TOLD:,} more."] if len(faults) > _MOST_TOLD else []
        raise InputError("\n".join([f"Nothing was written. Mend these in {name}:", *faults[:_MOST_TOLD], *more]))


def _words(value: object) -> list[str]:
    return [str(each) for each in (value if isinstance(value, tuple) else [value]) if len(str(each)) > 2]


def _job(row: Row, pictured: Pictured, locate: Callable[[str], Path], defaults: Defaults, findings: Findings) -> Job:
    own, files = gather(Design(**row.design), locate, defaults.files)
    design = named(replace(defaults.design, **{key: getattr(own, key) for key in row.design}), row.name)
    machines = defaults.machines
    if title := row.title or machines.settings.title:
        machines = choose_machines(replace(machines.options, title=title.replace(NAME, row.name)), machines.own)
    saved, survey = create(design, files, pictured, machines.named, silent, findings=findings)
    job = Job(_lightened(saved), survey, machines, silent, has_own_sheets=False)
    for work in job.works:
        _ = work.sheets  # what a machine cannot make is this row's fault
    return job


def _lightened(saved: SavedPuzzle) -> SavedPuzzle:
    """With no more pixels at hand than its print needs, or a batch of photos would fill the memory."""
    layers, picture = tuple(replace(each, decoded=None) for each in saved.layers), saved.picture
    if picture and picture.photo and (laid := saved.laid(picture)) and (factor := int(laid.density / _DENSITY)) > 1:
        photo = picture.photo
        smaller = replace(photo, image=photo.image.reduce(factor), alpha=photo.alpha and photo.alpha.reduce(factor))
        picture = replace(picture, decoded=smaller)
    return replace(saved, picture=picture, layers=layers)


def _require_vacant(folder: Path, rows: Sequence[Row], force: bool) -> None:
    held = [MANIFEST, PUZZLE_FILE, *(f"{row.folder}/{PUZZLE_FILE}" for row in rows)]
    if not force and any(exists(folder / each) for each in held):
        raise OutputError(
            f"{folder} already holds puzzles.\n"
            f"Choose another {option_ref('out')}, or add {option_ref('force', True)} to replace them."
        )


def _in_common(rows: Sequence[Row], reports: Sequence[Report]) -> Iterator[str]:
    """Each notice once, with whom it is about."""
    names = defaultdict(list)
    for row, report in zip(rows, reports, strict=True):
        for notice in report.notices:
            names[getattr(notice, "template", notice)].append(row.name)
    return (text if len(some) == len(rows) else f"For {some_of(some)}: {text}" for text, some in names.items())

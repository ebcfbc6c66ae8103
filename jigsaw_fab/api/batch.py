"""`batch`: a table of orders, made on shared sheets."""

from pathlib import Path

from jigsaw_fab.design.sources import gather
from jigsaw_fab.files import Photos, read_file
from jigsaw_fab.jobs.creation import Pictured, read_layers
from jigsaw_fab.jobs.folder import output_folder
from jigsaw_fab.jobs.machines import choose_machines
from jigsaw_fab.options.design import Design, Request
from jigsaw_fab.options.fabrication import Fabrication
from jigsaw_fab.orders.batches import Batch, Defaults, make_batch
from jigsaw_fab.orders.tables import LARGEST_TABLE
from jigsaw_fab.progress import Progress, silent


def batch(
    table: str | Path,
    design: Design | None = None,
    fabrication: Fabrication | None = None,
    *,
    photo: Photos = None,
    out: str | Path | None = None,
    force: bool = False,
    progress: Progress = silent,
) -> Batch:
    """A puzzle for each row of a CSV or XLSX file. The design and the photo serve where its cells are empty."""
    path, machines, design = Path(table), choose_machines(fabrication or Fabrication()), design or Design()
    Request.of(design)  # a wrong option is refused once, and not for every row
    data = read_file(path, "table", LARGEST_TABLE)
    defaults = Defaults(*gather(design), Pictured(read_layers(photo)), machines)
    with output_folder(out, path.stem) as folder:
        return make_batch(
            (data, path.name),
            lambda cell: path.parent / cell.replace("\\", "/"),
            defaults,
            folder,
            progress,
            force=force,
        )

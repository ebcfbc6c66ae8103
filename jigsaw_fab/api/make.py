"""`make`: from options and a photo to a folder of files."""

from pathlib import Path

from jigsaw_fab.checking.fault_pictures import faults_shown
from jigsaw_fab.design.plan import Plan
from jigsaw_fab.errors import InputError
from jigsaw_fab.files import Photos
from jigsaw_fab.jobs.creation import create_from_paths, paths_of
from jigsaw_fab.jobs.delivery import deliver
from jigsaw_fab.jobs.folder import output_folder, require_vacant
from jigsaw_fab.jobs.job import Job
from jigsaw_fab.jobs.machines import machines_for
from jigsaw_fab.jobs.report import Report
from jigsaw_fab.messages import option_ref
from jigsaw_fab.options.design import Design, Request
from jigsaw_fab.options.fabrication import Fabrication
from jigsaw_fab.progress import Progress, silent
from jigsaw_fab.storage.saved_puzzle import Attachment


def make(
    photo: Photos = None,
    design: Design | None = None,
    fabrication: Fabrication | None = None,
    *,
    out: str | Path | None = None,
    force: bool = False,
    progress: Progress = silent,
) -> Report:
    """Design a puzzle and write its files, by default to a fresh folder under `out/`. Several photos make a collage."""
    design = design or Design()
    machines = machines_for(design, fabrication)
    if machines.settings.only is not None and design.seed is None:
        raise InputError(
            f"{option_ref('only')} would remake pieces of a new, random puzzle.\nUse it with 'export' instead."
        )
    with (
        output_folder(out, _name_for(paths_of(photo), design)) as folder,
        faults_shown(folder, is_named=out is not None),
    ):

        def foresee(request: Request, plan: Plan, picture: Attachment | None, has_picture: bool) -> None:
            if not force:
                require_vacant(folder, request, picture)
            machines.require_able(plan, has_picture or request.back is not None)

        saved, survey = create_from_paths(photo, design, machines.named, progress, foresee)
        return deliver(Job(saved, survey, machines, progress), folder, force=force)


def _name_for(photos: list[Path], design: Design) -> str:
    return (
        "collage"
        if len(photos) > 1
        else Path(
            photos[0] if photos else design.cuts or (isinstance(design.model, str | Path) and design.model) or "puzzle"
        ).stem
    )

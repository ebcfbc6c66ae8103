"""What goes with an order: a poster to solve from, a label for the lid, a proof, and a shop's quote."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from jigsaw_fab.fabricate.parts import Instruction, Phase
from jigsaw_fab.jobs.extras import Extra, Rank
from jigsaw_fab.jobs.job import Job
from jigsaw_fab.jobs.machine_job import MachineJob
from jigsaw_fab.jobs.outputs import Output
from jigsaw_fab.jobs.paperwork import Paperwork, inside_of_box, picture_to_solve_from
from jigsaw_fab.jobs.previews import preview_of
from jigsaw_fab.options.units import show_size


class Packaging(Extra):
    files = ("poster.pdf", "lid.pdf", "proof.pdf", "quote.pdf")
    rank = Rank.PACKING

    def instructions(self, work: MachineJob) -> Iterator[Instruction]:
        if work.settings.only is None:
            own = "Pack it in its box. lid.pdf has the warnings, for a label."
            yield Instruction(
                Phase.PACKING, own if work.settings.box else f"Pack it in a box of {_box_in_words(work)}."
            )

    def outputs(self, job: Job) -> Iterator[Output]:
        work = job.shown
        papers, bare, made = Paperwork(work), partial(picture_to_solve_from, work), partial(preview_of, work)
        pages = [
            ("poster", papers.write_poster, bare, f"At true size: {show_size(*job.saved.plan.size)}"),
            ("lid", papers.write_lid, bare, f"For a box of {_box_in_words(work)}"),
            ("proof", papers.write_proof, made, "For the customer to approve"),
        ]
        if work.machine.shop and job.is_new and job.has_own_sheets:
            pages.append(("quote", partial(papers.write_quote, works=job.works), made, "With your shop's price"))
        for name, write, thumbnail, caption in pages:
            yield Output(name=name, write=partial(_write, write), thumbnail=thumbnail, caption=caption)


def _write(write: Callable[[Path], None], stem: Path) -> list[Path]:
    write(path := stem.with_suffix(".pdf"))
    return [path]


def _box_in_words(work: MachineJob) -> str:
    return "at least {:g} × {:g} × {:g} mm inside".format(*inside_of_box(work))


EXTRA = Packaging()

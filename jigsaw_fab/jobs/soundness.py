"""Measuring a saved puzzle before anything is made from it."""

from jigsaw_fab.design.promises import own_limits
from jigsaw_fab.errors import InputError
from jigsaw_fab.fabricate.fitness import show_place
from jigsaw_fab.measure.survey import Survey, survey
from jigsaw_fab.progress import Progress
from jigsaw_fab.storage.saved_puzzle import SavedPuzzle


def measure_again(saved: SavedPuzzle, name: str, progress: Progress) -> Survey:
    """A saved puzzle that breaks a guarantee on every machine has been damaged since it was made."""
    measured = survey(saved.tiling, own_limits(saved.plan), progress)
    for fault in measured.faults:
        raise InputError(
            f"{name} is damaged: at {show_place(fault.place)}, {fault.message}.\n"
            "Restore a copy, or make it again with the same seed."
        )
    return measured

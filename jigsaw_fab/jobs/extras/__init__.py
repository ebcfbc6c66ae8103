"""What may go with a puzzle. Each extra is one file here, which holds an `EXTRA` and has the name of its option."""

from collections.abc import Iterator
from enum import IntEnum, auto
from typing import TYPE_CHECKING

from jigsaw_fab.catalogue import Catalogue
from jigsaw_fab.design.plan import Plan
from jigsaw_fab.design.rules import rules_of
from jigsaw_fab.fabricate.parts import Instruction, Part
from jigsaw_fab.jobs.outputs import Output
from jigsaw_fab.machines.profile import Profile
from jigsaw_fab.model.tiling import Tiling
from jigsaw_fab.options.fabrication import Settings

if TYPE_CHECKING:
    from jigsaw_fab.jobs.job import Job
    from jigsaw_fab.jobs.machine_job import MachineJob


class Rank(IntEnum):
    """The order in which extras are added. Each holds what came before it."""

    THE_PIECES = auto()
    THROUGH_THE_PIECES = auto()
    ON_THE_PIECES = auto()
    IN_THE_PIECES = auto()
    UNDER = auto()
    AROUND = auto()
    PACKING = auto()


class Extra:
    """By default it adds nothing."""

    files: tuple[str, ...] = ()  # of its outputs, if another job outdates them
    rank = Rank.AROUND
    noun = ""  # as a customer is told what comes with the puzzle

    def adapt(self, profile: Profile, settings: Settings) -> Profile:
        """Before any design. It may refuse."""
        return profile

    def parts(self, parts: list[Part], work: "MachineJob") -> list[Part]:
        """One machine's parts with its own, and with any change to the others. The puzzle's is the first."""
        return parts

    def require_room(self, plan: Plan, profile: Profile, tiling: Tiling | None) -> None:
        """Refuses a puzzle for which the machine cannot make it. Without a tiling, the size is only nearly known."""

    def instructions(self, work: "MachineJob") -> Iterator[Instruction]:
        """Those that depend on all of the parts."""
        return iter(())

    def outputs(self, job: "Job") -> Iterator[Output]:
        """Those that belong to no machine."""
        return iter(())


EXTRAS = Catalogue[Extra](__name__, "EXTRA")


def extras_for(settings: Settings, plan: Plan | None = None) -> list[Extra]:
    """Those that either asks for. One that has no option is named for the support that needs it."""
    needed = rules_of(plan).support.name.lower() if plan else ""
    asked = (EXTRAS[name] for name in EXTRAS if getattr(settings, name, getattr(plan, name, name == needed)))
    return sorted(asked, key=lambda extra: extra.rank)

"""What one machine's share of a job takes, in words. The terminal and the editor both say it so."""

from collections import Counter
from typing import TYPE_CHECKING

from jigsaw_fab.options.units import show_size
from jigsaw_fab.wording import counted, some_of

if TYPE_CHECKING:
    from jigsaw_fab.jobs.report import MachineReport

_MM2_PER_M2 = 1e6
_MOST_SIZES = 3


def material_in_words(machine: "MachineReport") -> str:
    count = counted(len(machine.sheets_mm), "sheet" if machine.filament_g is None else "plate")
    sizes = Counter(machine.sheets_mm)
    if len(sizes) > _MOST_SIZES:
        told = f"up to {show_size(*(max(sides) for sides in zip(*sizes, strict=True)))}"
    else:
        told = some_of([f"{number} of " * (number > 1) + show_size(*size) for size, number in sizes.items()])
    in_all = f", {machine.material_mm2 / _MM2_PER_M2:.3f} m² in all" if machine.material_mm2 else ""
    return f"{count}: {told}; {machine.thickness_mm:g} mm thick{in_all}"


def work_in_words(machine: "MachineReport") -> str:
    if machine.filament_g is not None:
        return (
            f"about {machine.filament_g:,.0f} g of {'resin' if machine.kind == 'resin' else 'filament'}, printed solid"
        )
    work = f"{(machine.cut_length_mm or 0) / 1000:.1f} m of {'rule' if machine.rule_length_mm else 'cut'}"
    if machine.speed_mm_s:
        work += f", about {_minutes(machine.cut_time_min)} at {machine.speed_mm_s:g} mm/s"
    if machine.engrave_speed_mm_s:
        work += f"; about {_minutes(machine.engrave_time_min)} to engrave at {machine.engrave_speed_mm_s:g} mm/s"
    return work


def _minutes(minutes: float | None) -> str:
    return f"{max(round(minutes or 0), 1):,} min"

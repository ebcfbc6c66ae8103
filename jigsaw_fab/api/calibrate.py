"""`calibrate`: test pieces for a machine, and then the user's own profile from what they showed."""

from pathlib import Path

from jigsaw_fab.errors import InputError
from jigsaw_fab.jobs.calibration import Calibration, instructions_for, measured_values, write_profile, write_test_pieces
from jigsaw_fab.jobs.folder import output_folder
from jigsaw_fab.machines.profile_files import find_profile, load_profile
from jigsaw_fab.messages import with_option_names
from jigsaw_fab.options.names import as_flag
from jigsaw_fab.options.units import Length


def calibrate(
    profile: str | Path,
    *,
    out: str | Path | None = None,
    opening: Length | None = None,
    kerf: Length | None = None,
    gap: Length | None = None,
    force: bool = False,
) -> Calibration:
    """Write test pieces; or, given what was measured on them, a profile that extends this one."""
    machine = load_profile(profile)
    if machine.can.stamps or machine.print_cuts:
        raise InputError(f"{machine.name} removes no material, so there is nothing to calibrate.")
    folder = Path("out", f"calibrate-{machine.name}") if out is None else Path(out)
    with output_folder(folder):
        if opening is None and kerf is None and gap is None:
            return write_test_pieces(
                machine, with_option_names(instructions_for(machine, str(profile)), as_flag), folder, force
            )
        return write_profile(
            machine, find_profile(profile), folder, measured_values(machine, opening, kerf, gap), force
        )

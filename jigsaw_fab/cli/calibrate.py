"""`jigsaw-fab calibrate`."""

from pathlib import Path
from typing import Annotated

import jigsaw_fab
from jigsaw_fab.cli.flags import MACHINE, OUTPUT, flag

MEASURED = "What you measured"


def calibrate(
    profile: Annotated[str, flag(MACHINE, "The machine to test.", "NAME|FILE")],
    opening: Annotated[str | None, flag(MEASURED, "The opening in the kerf gauge.", "MM")] = None,
    kerf: Annotated[str | None, flag(MEASURED, "The kerf itself, if you know it.", "MM")] = None,
    gap: Annotated[str | None, flag(MEASURED, "The label of the pair that fitted best.", "MM")] = None,
    out: Annotated[Path | None, flag(OUTPUT, "The folder to write to.", "DIR")] = None,
    force: Annotated[bool, flag(OUTPUT, "Replace files that are there.", name="--force")] = False,
) -> None:
    """Write test pieces, and from their sizes your own profile.

    Example: jigsaw-fab calibrate --profile glowforge
    """
    result = jigsaw_fab.calibrate(profile, out=out, opening=opening, kerf=kerf, gap=gap, force=force)
    print("".join(f"Wrote {file}\n" for file in result.files))
    print(result.instructions, end="")

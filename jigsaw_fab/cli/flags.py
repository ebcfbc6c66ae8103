"""The flags that several commands share."""

import functools
import inspect
import re
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer

from jigsaw_fab.options import Fabrication


def flag(panel: str, text: str, metavar: str | None = None, name: str | None = None) -> Any:
    names = [name] if name else []
    return typer.Option(*names, help=text, metavar=metavar or " ", rich_help_panel=panel, show_default=False)


def number_flag(panel: str, text: str, metavar: str, parser: Callable[[str], float]) -> Any:
    return typer.Option(help=text, metavar=metavar, parser=parser, rich_help_panel=panel, show_default=False)


def decimal(text: str) -> float:
    try:
        return float(str(text).replace(",", "."))
    except ValueError:
        raise typer.BadParameter(f"'{text}' is not a number. Write it like 0.8.") from None


def whole(text: str) -> int:
    """Thousands may be set off in any country's way."""
    if not re.fullmatch(r"[-+]?(\d{1,30}|[1-9]\d{0,2}([,.'_\s]\d{3}){1,9})", text.strip()):
        raise typer.BadParameter(f"'{text}' is not a whole number. Write it like 150.")
    return int(re.sub(r"[,.'_\s]", "", text))


MACHINE, CUTTING, PICTURE, EXTRAS, OUTPUT = "Machine", "Cutting", "Printed picture", "Extras", "Output"
PRINTING = "3D printing"

Out = Annotated[Path | None, flag(OUTPUT, "The folder to write to.", "DIR")]
Force = Annotated[bool, flag(OUTPUT, "Replace a different puzzle in that folder.", name="--force")]


def _fabrication_flags(
    profiles: Annotated[
        list[str] | None,
        flag(
            MACHINE, "A built-in profile or a TOML file; repeatable. Default: laser and fdm.", "NAME|FILE", "--profile"
        ),
    ] = None,
    arrange: Annotated[
        str | None, flag(MACHINE, "assembled (in place) or spread (apart, for a snug fit).", "HOW")
    ] = None,
    kerf: Annotated[str | None, flag(MACHINE, "Full width that the laser or knife removes.", "MM")] = None,
    gap: Annotated[
        str | None, flag(MACHINE, "Play between pieces. A cutter reaches it only when spread.", "MM")
    ] = None,
    thickness: Annotated[str | None, flag(MACHINE, "Thickness of the pieces.", "MM")] = None,
    bridges: Annotated[str | None, flag(CUTTING, "Leave holding bridges this wide; 0.3 snaps by hand.", "MM")] = None,
    mirror_cut: Annotated[bool | None, flag(CUTTING, "Mirror the cut, to cut face down.", name="--mirror-cut")] = None,
    chamfer: Annotated[str | None, flag(PRINTING, "Slope the bottom edge, against elephant foot.", "MM")] = None,
    bevel: Annotated[str | None, flag(PRINTING, "Slope the top edge.", "MM")] = None,
    colors: Annotated[
        str | None, flag(PRINTING, "The picture in N filaments, or in these: black,#E03020,white.", "N|LIST")
    ] = None,
    color_method: Annotated[
        str | None, flag(PRINTING, "inlay (several filaments) or relief (one nozzle).", "HOW")
    ] = None,
    paper: Annotated[str | None, flag(PICTURE, "Also tile it over a4, a3 or letter pages.", "SIZE")] = None,
    mirror_print: Annotated[bool | None, flag(PICTURE, "Mirror it, for transfer paper.", name="--mirror-print")] = None,
    marks: Annotated[
        bool | None, flag(PICTURE, "Registration marks and scale bars.", name="--marks/--no-marks")
    ] = None,
    icc: Annotated[Path | None, flag(PICTURE, "Make its PDF CMYK with this press profile.", "FILE")] = None,
    tray: Annotated[bool, flag(EXTRAS, "A tray to hold the puzzle.", name="--tray")] = False,
    labels: Annotated[bool, flag(EXTRAS, "Each piece's id on it, and a solution map.", name="--labels")] = False,
    only: Annotated[list[str] | None, flag(EXTRAS, "Remake just these pieces, such as r2c5,r3c1.", "IDS")] = None,
    detail: Annotated[
        str | None, flag(OUTPUT, "Of glb and obj models: low, medium (default) or high.", "LEVEL")
    ] = None,
    formats: Annotated[
        list[str] | None,
        flag(OUTPUT, "Write only these: dxf, svg, pdf, eps, stl, stl-pieces, 3mf, step, glb, obj, photo.", "LIST"),
    ] = None,
) -> None:
    """Only its signature is used: one parameter for each field of `Fabrication`."""


def with_fabrication(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the fabrication flags in place of its `fabrication` parameter."""
    shared = inspect.signature(_fabrication_flags).parameters

    @functools.wraps(command)
    def run(**arguments: Any) -> None:
        given = {name: value for name in shared if (value := arguments.pop(name)) is not None}
        command(fabrication=Fabrication(**given), **arguments)

    parameters = [
        flag.replace(kind=inspect.Parameter.KEYWORD_ONLY)
        for name, own in inspect.signature(command).parameters.items()
        for flag in (shared.values() if name == "fabrication" else [own])
    ]
    run.__dict__["__signature__"] = inspect.Signature(parameters)
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run

"""The flags that several commands share."""

from pathlib import Path
from typing import Annotated, Any

import typer


def flag(panel: str, text: str, metavar: str | None = None, name: str | None = None) -> Any:
    names = [name] if name else []
    return typer.Option(*names, help=text, metavar=metavar, rich_help_panel=panel, show_default=False)


MACHINE, OUTPUT = "Machine", "Output"

Profiles = Annotated[
    list[str] | None,
    flag(
        MACHINE,
        "A built-in profile or a TOML file; repeatable. Default: laser and fdm.",
        "NAME|FILE",
        "--profile",
    ),
]
Arrange = Annotated[
    str | None,
    flag(MACHINE, "assembled: pieces in place. spread: apart, for a snug fit.", "assembled|spread"),
]
Kerf = Annotated[str | None, flag(MACHINE, "Full width that the laser or knife removes.", "MM")]
Gap = Annotated[str | None, flag(MACHINE, "Play between finished pieces. A cutter reaches it only when spread.", "MM")]
Thickness = Annotated[str | None, flag(MACHINE, "Thickness of the pieces.", "MM")]
Formats = Annotated[list[str] | None, flag(OUTPUT, "Write only these: dxf,svg,pdf,eps,stl,step,photo.", "LIST")]
Out = Annotated[Path | None, flag(OUTPUT, "The folder to write to.", "DIR")]
Force = Annotated[bool, flag(OUTPUT, "Replace a different puzzle in that folder.", name="--force")]

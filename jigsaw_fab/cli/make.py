"""`jigsaw-fab make`."""

from pathlib import Path
from typing import Annotated

import typer

import jigsaw_fab
from jigsaw_fab.cli import flags
from jigsaw_fab.cli.flags import decimal, flag, number_flag, whole
from jigsaw_fab.cli.terminal import print_summary, progress_bars
from jigsaw_fab.options import Design, Fabrication

SIZE, SHAPE, LIMITS = "Size and count", "Shape", "Guarantees"


@flags.with_fabrication
def make(
    photo: Annotated[Path | None, typer.Argument(help="JPEG, PNG, HEIC, AVIF, WebP or TIFF. Optional.")] = None,
    size: Annotated[str | None, flag(SIZE, "300x200, 12x8in, or the longer side alone.", "WxH")] = None,
    pieces: Annotated[int | None, number_flag(SIZE, "About this many pieces.", "N", whole)] = None,
    exact: Annotated[bool, flag(SIZE, "Exactly that many, cropping the photo if need be.", name="--exact")] = False,
    grid: Annotated[str | None, flag(SIZE, "Columns by rows, such as 15x10.", "CxR")] = None,
    focus: Annotated[
        str, flag(SIZE, "The point that a crop keeps, from the left and top: 0.3,0.6.", "X,Y")
    ] = "0.5,0.5",
    layout: Annotated[str, flag(SHAPE, "grid (default), hex, rings, voronoi or sierpinski.", "NAME")] = Design.layout,
    depth: Annotated[
        int | None, number_flag(SIZE, "Levels of a Sierpiński gasket: 4 gives 121 pieces.", "N", whole)
    ] = None,
    lock: Annotated[str, flag(SHAPE, "classic (default), wild, dovetail or heart.", "NAME")] = Design.lock,
    outline: Annotated[
        str | None,
        flag(SHAPE, "rectangle, ellipse, circle, heart, triangle, an SVG, or a PNG with transparency.", "NAME|FILE"),
    ] = None,
    whimsy: Annotated[
        list[str] | None,
        flag(
            SHAPE,
            "A figure piece: cat, figure.svg or text:ANNA, then optionally @X,Y,SIZE,ANGLE. Repeatable.",
            "NAME|FILE",
        ),
    ] = None,
    font: Annotated[Path | None, flag(SHAPE, "A bold font for letter whimsies.", "FILE")] = None,
    follow_detail: Annotated[
        bool, flag(SHAPE, "Voronoi: smaller pieces where the photo is busy.", name="--follow-detail")
    ] = False,
    corner_radius: Annotated[str, flag(SHAPE, "Round the rectangle's corners.", "MM")] = "0",
    knob_size: Annotated[
        float | None, number_flag(SHAPE, "0.6 to 1.4. Default: 1.", "SCALE", decimal)
    ] = Design.knob_size,
    irregularity: Annotated[
        float, number_flag(SHAPE, "0 (neat) to 1 (lively). Default: 0.5.", "LEVEL", decimal)
    ] = Design.irregularity,
    seed: Annotated[
        int | None, number_flag(SHAPE, "The same seed gives the same puzzle. Default: random.", "N", whole)
    ] = None,
    min_wall: Annotated[str | None, flag(LIMITS, "Thinnest neck or bridge. Default: 12% of the pitch.", "MM")] = None,
    distinct: Annotated[str | None, flag(LIMITS, "Least difference between any two joints.", "MM")] = None,
    double_sided: Annotated[
        bool, flag(LIMITS, "Joints also differ from mirror images.", name="--double-sided")
    ] = False,
    back: Annotated[Path | None, flag(LIMITS, "A second photo, for the back. Implies --double-sided.", "PHOTO")] = None,
    *,
    fabrication: Fabrication,
    out: flags.Out = None,
    force: flags.Force = False,
) -> None:
    """Design a puzzle and write the files to make it.

    Example: jigsaw-fab make photo.jpg --pieces 150 --size 300
    """
    design = Design(
        size=size,
        pieces=pieces,
        exact=exact,
        grid=grid,
        layout=layout,
        depth=depth,
        lock=lock,
        whimsies=whimsy or (),
        font=font,
        follow_detail=follow_detail,
        double_sided=double_sided,
        back=back,
        outline=outline,
        corner_radius=corner_radius,
        focus=focus,
        knob_size=knob_size,
        irregularity=irregularity,
        seed=seed,
        min_wall=min_wall,
        distinct=distinct,
    )
    with progress_bars() as progress:
        report = jigsaw_fab.make(photo, design, fabrication, out=out, force=force, progress=progress)
    print_summary(report)

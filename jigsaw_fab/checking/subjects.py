"""What `check` judges: a saved puzzle, or the pieces that a cut file would give."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import shapely

from jigsaw_fab.artwork.cuts.cut_file import TOO_LARGE, cut_pieces, is_too_large, read_cuts, without_frame
from jigsaw_fab.errors import InputError
from jigsaw_fab.geometry.curve import Curve, Points
from jigsaw_fab.geometry.polylines import Geometries, to_xy
from jigsaw_fab.measure.survey import Fault
from jigsaw_fab.messages import option_ref
from jigsaw_fab.model.cut_map import doubled_runs
from jigsaw_fab.model.limits import Limits, Needs
from jigsaw_fab.model.metadata import CutMetadata, box_of
from jigsaw_fab.model.tiling import Tiling
from jigsaw_fab.options.commands import CheckOptions
from jigsaw_fab.options.units import show_size

_LIKELY_SIDES = (25, 2500)  # mm: a puzzle in inches is smaller if read in millimetres, and larger the other way round
_READING = ("units", "width", "cut_layers", "cut_colors")


@dataclass(frozen=True)
class Subject:
    tiling: Tiling
    own: Limits | None = None  # what it was made to keep, if it was made here
    needs: Needs | None = None  # of the machines that it was made for
    smallest_piece: float = 0  # in mm², if it was made here as a part of a puzzle whose median is not known
    cuts: Sequence[Curve] = ()  # as a file draws them
    faults: list[Fault] = field(default_factory=list)  # in those
    notices: list[str] = field(default_factory=list)


def saved_subject(data: bytes, name: str, options: CheckOptions) -> Subject:
    # A cut file need not wait for the generator to load.
    from jigsaw_fab.storage.archive import read_puzzle

    saved = read_puzzle(data, name, lambda attachment: attachment)
    needs = Needs(saved.plan.machine_wall, saved.plan.machine_gap, saved.plan.machine_radius, saved.plan.machine_reach)
    notices = [
        f"{option_ref(key)} changes nothing here: it is for cut files." for key in _READING if getattr(options, key)
    ]
    return Subject(saved.tiling, saved.kept_limits, needs, notices=notices)


def drawn_subject(data: bytes, name: str, options: CheckOptions) -> Subject:
    units, width, layers, colors = options.units, options.width, options.cut_layers, options.cut_colors
    lines, stated, notices, scale_notice = read_cuts(data, name, units=units, width=width, layers=layers, colors=colors)
    if is_too_large(lines := without_frame(lines, stated)):
        raise InputError(
            f"{name} {TOO_LARGE}.\n"
            f"If its scale is wrong, give {option_ref('units')}, or the real {option_ref('width')} of the cuts."
        )
    cuts = [Curve.through(line.points) for line in lines]
    found, metadata, of_bridges, joined = cut_pieces(lines, stated)
    notices = [*filter(None, [scale_notice or (None if stated else _size_notice(cuts))]), *notices, *of_bridges]
    if not found:
        cause = f"{name} has no cuts that enclose a piece. A puzzle needs its border drawn too."
        raise InputError("\n".join([cause, *notices]))
    faults = [
        *_run_faults("doubled", "is cut twice", doubled_runs([line.points for line in lines])),
        *_run_faults("stray", "of cut parts no two pieces", found.stray),
        *(Fault("joined", "no cut parts these two pieces", place) for place in joined),
    ]
    own = Limits(interlocks=stated.interlocks, limbs=stated.limbs, as_drawn=stated.as_drawn) if stated else None
    tiling = _with_whimsies(found.tiling, metadata)
    return Subject(tiling, own, metadata.needs, metadata.smallest_piece, cuts, faults, notices)


def _size_notice(cuts: list[Curve]) -> str | None:
    """Some programs state a unit that the drawing is not in."""
    if not cuts:
        return None
    low, high = box_of(np.concatenate([cut.points for cut in cuts]))
    width, height = (high - low).real, (high - low).imag
    if _LIKELY_SIDES[0] < max(width, height) < _LIKELY_SIDES[1]:
        return None
    remedy = f"give {option_ref('units')} or {option_ref('width')}"
    return f"The cuts span {show_size(width, height)}. If that is wrong, {remedy}."


def _with_whimsies(tiling: Tiling, metadata: CutMetadata) -> Tiling:
    spots: Geometries = shapely.points(to_xy(np.array(metadata.whimsies, complex)))
    figures = dict.fromkeys(shapely.STRtree(tiling.polygons).query(spots, "within")[1].tolist(), ())
    return replace(tiling, whimsies=figures)


def _run_faults(kind: str, words: str, runs: list[Points]) -> Iterator[Fault]:
    for run in runs:
        yield Fault(kind, f"{Curve.through(run).length:.1f} mm {words}", complex(run[len(run) // 2]))

"""The whole road from a spec to a measured puzzle."""

import math
from typing import NamedTuple

from jigsaw_fab.generate.attempts import Attempt, best_attempt, count_tolerance, twins_aim
from jigsaw_fab.generate.draft import Draft
from jigsaw_fab.generate.naming import name_pieces
from jigsaw_fab.generate.outline import Border, draw_border
from jigsaw_fab.generate.placing import LookAlikeError
from jigsaw_fab.generate.refusals import not_exact, safe_pitch, too_alike, too_fine, too_narrow
from jigsaw_fab.generate.sources import Sources
from jigsaw_fab.generate.spec import Spec
from jigsaw_fab.geometry.flatten import to_polygon
from jigsaw_fab.measure.survey import Survey
from jigsaw_fab.model.puzzle import Puzzle
from jigsaw_fab.progress import Progress, silent

_ALLOWANCES = (1.04, 1.15, 1.35, 1.7)
_HOPELESS = 0.6  # of the pitch that is sure to work


class Generated(NamedTuple):
    spec: Spec  # with the size and the count that came out
    puzzle: Puzzle
    survey: Survey
    notices: tuple[str, ...]
    draft: Draft


def generate(spec: Spec, sources: Sources, progress: Progress = silent) -> Generated:
    """A puzzle that keeps the guarantees, or a refusal that names a request that can."""
    # Merging raises the pitch, and with it the wall that is owed, so each round allows for more of that.
    for allowance in (1, *_ALLOWANCES) if spec.is_plain_grid else _ALLOWANCES:
        border = draw_border(spec, sources.silhouette, allowance)
        settled = _settled(spec, border, sources)
        pitch = math.sqrt(sum(loop.area for loop in border.outline) / spec.pieces)
        shortfall = settled.cell(pitch) / safe_pitch(settled, pitch)
        if shortfall < _HOPELESS:
            break
        try:
            found = best_attempt(settled, border, sources, pitch, settled.limits(allowance * pitch), progress)
        except LookAlikeError:
            raise too_alike(settled, pitch, 0.6 * twins_aim(settled.cell(pitch), 3 * spec.pieces)) from None
        if found:
            return _finished(settled, found, border.notices)
        if shortfall < 1 and settled.limits(allowance * pitch) == settled.limits(_ALLOWANCES[1] * pitch):
            break
    if sources.silhouette and not spec.depth:
        raise too_narrow(settled, pitch, to_polygon(border.outline, 0.1))
    raise too_fine(settled, pitch)


def _finished(spec: Spec, attempt: Attempt, notices: tuple[str, ...]) -> Generated:
    found = attempt.locked
    count = len(found.puzzle.ids)
    if spec.exact and count != spec.pieces:
        raise not_exact(spec, count)
    if abs(count / spec.pieces - 1) > count_tolerance(spec):
        notices += (f"This design gives {count} sound pieces, not {spec.pieces}.",)
    return Generated(spec, name_pieces(found.puzzle, found.plain, spec), found.survey, notices, attempt.draft)


def _settled(spec: Spec, border: Border, sources: Sources) -> Spec:
    """With the size that the border really has, and the part of a cut-out photo that it covers."""
    window = None
    if sources.cut_out and sources.photo and border.source:
        left, bottom, right, top = border.source
        window = (left / sources.photo.aspect, 1 - top, right / sources.photo.aspect, 1 - bottom)
    return spec.model_copy(update={"size": border.size, "window": window})

"""Making room on a board, and closing it up. It lays itself out, until the maker has arranged it by hand."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np
import shapely

from jigsaw_fab.artwork.figures.figure import is_lettering
from jigsaw_fab.design.kinds.board import FIGURE_SIZE, MARGIN
from jigsaw_fab.design.shapes.cutouts import BOARD_GAP, footprint
from jigsaw_fab.design.shapes.placement import at_origin, placement_area
from jigsaw_fab.design.shapes.whimsies import Whimsy
from jigsaw_fab.editor.changes.redesign import designed, unplaced
from jigsaw_fab.editor.version import Version
from jigsaw_fab.errors import DesignError
from jigsaw_fab.geometry.areas import sides_of
from jigsaw_fab.options.values import with_place
from jigsaw_fab.progress import Progress

_GROWTHS = 4  # rows that are tried, or else quarters of its size


def is_arranged(version: Version) -> bool:
    return any(entry != unplaced(entry) for entry in version.saved.request.whimsies)


def laid_out(version: Version, entries: Sequence[str], progress: Progress) -> Version:
    return designed(version.asking_for_whimsies(entries), progress, firm=["whimsies"])


def with_one_more(version: Version, what: str, progress: Progress) -> Version:
    """As large as the others, where there is room. If there is none, the board grows."""
    saved, whimsies = version.saved, version.whimsies
    if not is_arranged(version):
        return laid_out(version, (*saved.request.whimsies, with_place(what)), progress)
    capital = float(np.median([each.size / (1 if is_lettering(each.figure) else FIGURE_SIZE) for each in whimsies]))
    figure, (width, height) = version.figure(what), saved.plan.size
    size = round(capital * (1 if figure.is_word else FIGURE_SIZE), 1)
    room = placement_area(saved.plan, version.revision.draft.outline, 0, version.revision.limits)
    across, high = sides_of(footprint(at_origin(figure, size, room).parts))
    for growth in range(_GROWTHS + 1):
        if saved.plan.outline == "rectangle":
            grown = max(width, across + 2 * MARGIN * capital), height + growth * (high + 2 * BOARD_GAP * capital)
            shift = complex((grown[0] - width) / 2, grown[1] - height)
        else:
            grown = width * (1 + growth / _GROWTHS), height * (1 + growth / _GROWTHS)
            shift = complex(grown[0] - width, grown[1] - height) / 2
        shifted = [each.moved(shift) for each in whimsies]
        with suppress(DesignError):
            return _resized(version, grown, shifted, [with_place(what, f",,{size}")], progress)
    raise DesignError(
        f"There is no room for {figure.name}. Move the others aside, or make them smaller.", field="whimsies"
    )


def without_one(version: Version, index: int, progress: Progress) -> Version | None:
    """None if the others stay just where they are."""
    gone, others = version.whimsies[index], [each for at, each in enumerate(version.whimsies) if at != index]
    if not (others and is_arranged(version)):
        return laid_out(version, [with_place(each.figure) for each in others], progress)
    (_, low, _, high), (width, height) = footprint(gone.parts).bounds, version.saved.plan.size
    _, bottoms, _, tops = shapely.bounds([footprint(each.parts) for each in others]).T
    if version.saved.plan.outline != "rectangle" or ((bottoms < high) & (tops > low)).any():
        return None
    # Its row goes, with the gap to the nearer of the rows beside it.
    band = high - low + min(np.minimum(abs(bottoms - high), abs(low - tops)).min(), BOARD_GAP * (high - low))
    closed = [each.moved(-1j * band * (each.middle.imag > high)) for each in others]
    with suppress(DesignError):
        return _resized(version, (width, height - band), closed, [], progress)
    return None


def _resized(
    version: Version, size: tuple[float, float], placed: Sequence[Whimsy], more: Sequence[str], progress: Progress
) -> Version:
    size = round(size[0], 1), round(size[1], 1)
    resized = version.asking_for({"size": "{:g} x {:g}".format(*size)})
    new = laid_out(resized, [*(each.request(size) for each in placed), *more], progress)
    return new.asking_for_whimsies([each.request(size) for each in new.whimsies])

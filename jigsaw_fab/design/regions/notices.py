"""How a puzzle differs from the drawing that it was made from."""

import math
from collections.abc import Iterator

import shapely

from jigsaw_fab.artwork.cuts.imported import ImportedCuts
from jigsaw_fab.artwork.cuts.regions import SMALLEST_REGION
from jigsaw_fab.design.regions.coverage import Scrap
from jigsaw_fab.design.regions.fitting import Fitted
from jigsaw_fab.messages import counted, remedy, some_of
from jigsaw_fab.model.tiling import OUTSIDE

_SPECK = 0.05  # mm²: what is smaller was only a slip of the pen
_ROOM_TO_SPARE = 1.25  # of the size at which a region would just be large enough
_MOST_GROWTH = 5  # a region that needs more is no reason for a larger puzzle
_MOST_NAMED = 8


def drawing_notices(cuts: ImportedCuts, fit: Fitted, wall: float) -> Iterator[str]:
    yield from cuts.notices
    yield from (f"{cuts.name}: {notice}" for notice in _changes(cuts, fit, wall))


def _changes(cuts: ImportedCuts, fit: Fitted, wall: float) -> Iterator[str]:
    scraps, names = [scrap for scrap in fit.scraps if scrap.area > _SPECK], [region.name for region in cuts.regions]
    if fit.is_mended:
        yield f"parts thinner than {wall:.1f} mm were thickened or smoothed."
    left = {name for name, area in zip(names, fit.areas, strict=True) if name and area}
    scraps = [scrap._replace(is_whole=scrap.is_whole and names[scrap.region] not in left) for scrap in scraps]
    if lost := [scrap for scrap in scraps if scrap.is_whole]:
        lost = list({names[scrap.region] or scrap.region: scrap for scrap in lost}.values())
        fates = [_fate(scrap, names) for scrap in lost if names[scrap.region]]
        told = some_of(fates, _MOST_NAMED) if len(fates) == len(lost) else "each joined a neighbour, or was dropped"
        growth = _ROOM_TO_SPARE * math.sqrt(SMALLEST_REGION / min(scrap.area for scrap in lost))
        larger = math.ceil(max(growth, _ROOM_TO_SPARE) * shapely.total_bounds(fit.tiling.polygons).max() / 10) * 10
        advice = f" To keep such a piece, try {remedy(size=larger)}." * (growth < _MOST_GROWTH)
        yield f"{counted(len(lost), 'region')} too small to handle: {told}.{advice}"
    if joined := [scrap for scrap in scraps if not scrap.is_whole and scrap.heir != OUTSIDE]:
        yield f"{counted(len(joined), 'small outlying part')}{_of(joined, names)} joined a neighbour."
    if islets := [scrap for scrap in scraps if not scrap.is_whole and scrap.heir == OUTSIDE]:
        yield f"{counted(len(islets), 'islet')}{_of(islets, names)} too small to handle, and dropped."


def _fate(scrap: Scrap, names: list[str]) -> str:
    fate = "was dropped" if scrap.heir == OUTSIDE else f"joined {names[scrap.heir] or 'a neighbour'}"
    return f"{names[scrap.region]} {fate}"


def _of(scraps: list[Scrap], names: list[str]) -> str:
    owners = list(dict.fromkeys(filter(None, (names[scrap.region] for scrap in scraps))))
    return f" (of {some_of(owners)})" if owners else ""

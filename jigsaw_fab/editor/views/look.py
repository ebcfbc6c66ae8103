"""The finished product, as the board shows it: from the front, from the back, and with its pieces drawn apart."""

import numpy as np
import shapely

from jigsaw_fab.design.rules import Support
from jigsaw_fab.editor.views import Json, area_data, as_address, curves_data
from jigsaw_fab.fabricate.paper.preview import Scene
from jigsaw_fab.geometry.curve import Points
from jigsaw_fab.geometry.polylines import Geometries, to_points, to_xy
from jigsaw_fab.jobs.job import Job
from jigsaw_fab.jobs.previews import scene_of
from jigsaw_fab.storage.saved_puzzle import SavedPuzzle

_PICTURE_PX = 1800  # along the longer side
_SPREADS = np.arange(1.1, 2.4, 0.1)  # by which the pieces' middles may move out
_TOUCHING = 0.08  # of the pieces may still touch another
_ROUGH = 0.02  # pitches
_BELOW_BOARD = 1.05  # of its height


def look(job: Job, *, is_back: bool) -> Json:
    """It lies on the puzzle's plane, as it is seen from that side."""
    scene, front = scene_of(job.shown, is_back=is_back), job.saved.laid(job.saved.picture)
    is_photo = bool(scene.picture and front and scene.picture.image is front.image)
    is_photo &= not (is_back or (front and (front.lettering or front.repeats)))
    return {
        "material": scene.material,
        "isPhoto": is_photo,  # the page has that already
        "picture": _picture(scene) if scene.picture and not is_photo else None,
        "engraved": area_data(scene.engraved),
        "lines": curves_data(scene.lines),
        "markColor": scene.mark_color,
        "surround": [{"d": area_data(area), "color": color} for area, color in scene.surround],
        "cover": [{"d": area_data(area), "color": color} for area, color in scene.cover],
        "margin": scene.margin,
        "isLit": scene.is_lit,
    }


def apart(saved: SavedPuzzle) -> Json:
    """Each piece, with how far it moves."""
    tiling = saved.tiling
    pieces = shapely.simplify(tiling.polygons, _ROUGH * tiling.pitch)
    middles = to_points(shapely.centroid(pieces)) - complex(*saved.plan.size) / 2
    if saved.rules.support is Support.BACKING:
        shifts = np.where(
            np.isin(np.arange(len(pieces)), list(tiling.whimsies)), -1j * _BELOW_BOARD * saved.plan.size[1], 0
        )
    else:
        trials = ((spread - 1) * middles for spread in _SPREADS)
        shifts = next((each for each in trials if _are_apart(_moved(pieces, each))), (_SPREADS[-1] - 1) * middles)
    return {
        "pieces": [
            {"d": curves_data(loops), "shift": (shift.real, shift.imag)}
            for loops, shift in zip(tiling.regions, shifts.tolist(), strict=True)
        ],
        "box": shapely.total_bounds(_moved(pieces, shifts)).tolist(),
    }


def _moved(pieces: Geometries, shifts: Points) -> Geometries:
    corners, owners = shapely.get_coordinates(pieces, return_index=True)
    return shapely.set_coordinates(pieces.copy(), corners + to_xy(shifts)[owners])


def _are_apart(pieces: Geometries) -> bool:
    return bool(shapely.STRtree(pieces).query(pieces, "intersects").shape[1] <= (1 + _TOUCHING) * len(pieces))


def _picture(scene: Scene) -> Json:
    assert scene.picture
    raster = scene.picture.raster(_PICTURE_PX / max(scene.size), scene.margin)
    far = raster.corner + complex(*raster.image.size) / raster.density
    return {
        "href": as_address(raster.image, _PICTURE_PX),
        "box": (raster.corner.real, raster.corner.imag, far.real, far.imag),
    }

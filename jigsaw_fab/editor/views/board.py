"""The puzzle's cuts, and what the tools take hold of."""

import shapely

from jigsaw_fab.artwork.figures.figure import TEXT, is_lettering
from jigsaw_fab.artwork.figures.inscription import words_in
from jigsaw_fab.design.captions import CAPTION
from jigsaw_fab.design.edits.actions import moved_sites, walls_between
from jigsaw_fab.editor.changes.ids import ids_of
from jigsaw_fab.editor.version import Version
from jigsaw_fab.editor.views import DIGITS, Json, area_data, curves_data
from jigsaw_fab.formats.drawings.svg import paths_data
from jigsaw_fab.geometry.chains import CurveCache, ends_of
from jigsaw_fab.geometry.curve import Points
from jigsaw_fab.geometry.polylines import to_xy
from jigsaw_fab.messages import counted
from jigsaw_fab.options.keep_outs import heads_asked_for, is_heads
from jigsaw_fab.options.units import show_size
from jigsaw_fab.storage.saved_puzzle import SavedPuzzle, is_of_drawing

_path_data = CurveCache(lambda curves: paths_data(curves, DIGITS))
_ROUGH = 1.0  # mm to which the middle of a region is found


def picture_of(version: Version) -> Json:
    """Enough to know it by."""
    tiling = version.saved.tiling
    return {
        "size": version.saved.plan.size,
        "pieces": len(tiling.ids),
        # As a customer counts them: a board, and what is glued to it, are none.
        "count": f"{counted(len(tiling.whimsies), 'piece')} in a board"
        if version.saved.rules.lifts_whimsies
        else counted(len(tiling.ids), "piece"),
        "outline": curves_data(tiling.outline),
        "cuts": " ".join(_path_data([edge.curve for edge in tiling.edges])),
        "photo": _photo(version),
    }


def drawing(version: Version) -> Json:
    plan, tiling, draft = version.saved.plan, version.saved.tiling, version.saved.draft
    curves = [edge.curve for edge in tiling.edges]
    data, ends = _path_data(curves), _pairs(ends_of(curves))
    figures = [edge for piece in tiling.whimsies for edge in tiling.edges_of[piece]]
    editable = sorted(set(tiling.inner_indices) - set(figures))
    return picture_of(version) | {
        "sizeInWords": show_size(*plan.size),
        "edges": [{"d": data[index], "ends": ends[index]} for index in editable],
        "sites": None if draft is None or draft.seams.sites is None else _pairs(draft.seams.sites),
        "placed": [each | {"id": name} for each, name in zip(_placed(version), ids_of(version), strict=True)],
        "regions": _regions(version.saved),
        "spare": _spare(version),
    }


def moving_cells(version: Version, at: complex, to: complex) -> Json:
    """The walls that change while a cell is dragged."""
    _, new_walls = walls_between(version.revision, moved_sites(version.revision, at, to))
    return {"walls": curves_data(new_walls)}


def _placed(version: Version) -> list[Json]:
    """All as it is seen from the front, with the words of those that have any."""
    whimsies = [
        {
            "side": "through",
            "name": each.name,
            "text": each.figure[len(TEXT) :] if is_lettering(each.figure) else None,
            "d": curves_data(part.loop for part in each.parts),
        }
        for each in version.whimsies
    ]
    engravings = [
        {
            "side": "back" if each.is_back else "front",
            "isPrinted": option == CAPTION,
            "name": each.name,
            "text": words_in(each.what) if is_lettering(each.what) else None,
            "d": area_data(each.area(version.saved.plan.size[0]).convex_hull),
        }
        for option, each in version.inscriptions
    ]
    return whimsies + engravings


def _regions(saved: SavedPuzzle) -> list[Json]:
    named = [piece for piece, name in enumerate(saved.tiling.ids) if name in saved.names]
    spots = shapely.get_coordinates(shapely.maximum_inscribed_circle(saved.tiling.polygons[named], _ROUGH))[::2]
    return [
        {"name": saved.names[saved.tiling.ids[piece]], "at": at}
        for piece, at in zip(named, spots.tolist(), strict=True)
    ]


def _spare(version: Version) -> Json:
    entries = version.choices.request.spare
    spots = zip(version.saved.guides.keep_outs, version.saved.spared, strict=True)
    return {
        "heads": heads_asked_for(entries),
        "wereSought": any(map(is_heads, version.saved.request.spare)),
        "hasPlaces": not all(map(is_heads, entries)),
        "spots": [
            {"kind": spot.kind, "d": curves_data(spot.parts), "isSpared": is_spared}
            for spot, is_spared in spots
            if spot.kind != "thin"
        ],
    }


def _photo(version: Version) -> Json | None:
    picture, attached, collage = version.picture, version.saved.picture, version.saved.collage
    if not (picture and attached):
        return None
    return {
        "id": attached.sha256,
        "name": attached.name or attached.file,
        "box": picture.bounds,
        "isDrawing": is_of_drawing(attached),
        "isCutOut": picture.window is not None,
        "layers": [{"name": name, "dpi": round(dpi)} for name, dpi in version.saved.resolutions],
        "frames": [picture.from_shares(shapely.box(*frame.box)).bounds for frame in collage.frames]
        if collage and picture.zoom == 1
        else [],
    }


def _pairs(points: Points) -> list[list[float]]:
    return to_xy(points).round(DIGITS).tolist()

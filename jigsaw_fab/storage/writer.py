"""A saved puzzle as the text of `puzzle.json`. Keys are spelt out here, so that no renaming changes the format."""

import json
from typing import Any

import numpy as np
import pydantic_core
import shapely

from jigsaw_fab.design.draft import Draft
from jigsaw_fab.design.engravings import Engraving
from jigsaw_fab.design.guides.guides import KeepOut
from jigsaw_fab.design.shapes.whimsies import Whimsy
from jigsaw_fab.geometry.chains import CurveCache
from jigsaw_fab.geometry.curve import Curve
from jigsaw_fab.model.tiling import OUTSIDE, Edge
from jigsaw_fab.options.declaration import given
from jigsaw_fab.storage.records import plan_record
from jigsaw_fab.storage.saved_puzzle import VERSION, Attachment, Collage, EarlierJob, SavedPuzzle

FORMAT = "jigsaw-fab puzzle"


def to_json(saved: SavedPuzzle) -> str:
    """One line to a key and to an edge, which keeps the file readable and small."""
    head = {
        "format": FORMAT,
        "version": VERSION,
        "origin": saved.origin,
        "request": given(saved.design),
        "design": plan_record(saved.plan),
        "picture": saved.picture,
        "layers": saved.layers,
        "collage": saved.collage and _collage(saved.collage),
        "found": {key: [shapely.to_wkt(areas).tolist() for areas in things] for key, things in saved.found.items()},
        "back": saved.back,
        "sources": saved.sources,
        "jobs": list(map(_job, saved.jobs.values())),
        "pieces": saved.tiling.ids,
        "names": saved.names,
        "whimsies": [{"piece": piece, "engraving": lines} for piece, lines in saved.tiling.whimsies.items()],
        "engravings": list(map(_engraving, saved.engravings)),
        "captions": list(map(_engraving, saved.captions)),
    }
    keys = "".join(f"{json.dumps(key)}: {json.dumps(value, default=_plain)},\n" for key, value in head.items())
    paths = _paths([edge.curve for edge in saved.tiling.edges])
    edges = ",\n".join(map(_edge, saved.tiling.edges, paths))
    return f'{{\n{keys}"edges": [\n{edges}\n],\n"draft": {_draft(saved.draft) if saved.draft else "null"}\n}}\n'


def _job(job: EarlierJob) -> dict[str, Any]:
    keys = job.profile.model_dump()
    own = job.own and {key: value for key, value in job.own.model_dump().items() if value != keys[key]}
    profile = job.profile.model_dump(exclude_defaults=True)
    return {"profile": profile, "options": job.options, "modified": job.modified, "own": own}


def _collage(collage: Collage) -> dict[str, Any]:
    frames = zip(collage.frames, collage.widths_px, strict=True)
    return {
        "shape": collage.shape,
        "frames": [{"box": each.box, "photo": each.photo, "width_px": width} for each, width in frames],
    }


def _plain(value: object) -> Any:
    """What JSON has no form for."""
    if isinstance(value, Curve):
        columns = value.points.real.tolist(), value.points.imag.tolist(), [*value.bulges.tolist(), 0.0]
        return list(zip(*columns, strict=True))
    if isinstance(value, complex):
        return value.real, value.imag
    if isinstance(value, Attachment):
        return {"file": value.file, "sha256": value.sha256, "name": value.name} | (
            {"was": value.was} if value.was else {}
        )
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    return sorted(map(str, value)) if isinstance(value, set | frozenset) else str(value)


_compact = json.JSONEncoder(separators=(",", ":"), default=_plain).encode
# Pydantic writes numbers several times as fast as the standard library.
_paths = CurveCache(lambda curves: (pydantic_core.to_json(_plain(curve)).decode() for curve in curves))


def _edge(edge: Edge, path: str) -> str:
    left, right = ("null" if piece == OUTSIDE else piece for piece in (edge.left, edge.right))
    locked = "true" if edge.locked else "false"
    return f'{{"corners":[{edge.start},{edge.end}],"pieces":[{left},{right}],"locked":{locked},"path":{path}}}'


def _draft(draft: Draft) -> str:
    others = {
        "outline": draft.outline,
        "sites": draft.seams.sites,
        "wall": draft.wall,
        "whimsies": list(map(_whimsy, draft.whimsies)),
        "erased": draft.erased,
        "edits": [{"kind": edit.kind, "at": edit.at, "to": edit.to} for edit in draft.edits],
        "by_hand": draft.by_hand,
        "partings": draft.splits,
        "spots": list(map(_keep_out, draft.guides.keep_outs)),
        "lines": draft.guides.lines,
        "hand_cuts": draft.hand_cuts,
        "regions": [{"id": name, "area": area.__geo_interface__["coordinates"]} for name, area in draft.regions],
    }
    return f'{{"seams":[{",".join(_paths(draft.seams.curves))}],{_compact(others).removeprefix("{")}'


def _keep_out(spot: KeepOut) -> dict[str, Any]:
    shapes = {"parts": spot.parts, "surround": spot.surround, "features": spot.features}
    return {"kind": spot.kind, "is_whole": spot.is_whole} | shapes


def _whimsy(whimsy: Whimsy) -> dict[str, Any]:
    return {
        "figure": whimsy.figure,
        "name": whimsy.name,
        "middle": complex(whimsy.middle),
        "size": float(whimsy.size),
        "angle": float(whimsy.angle_deg),
        "clearing": whimsy.clearing,
        "parts": [
            {"loop": part.loop, "engraving": part.engraving, "counters": part.counters, "pegs": part.pegs}
            | {"cuts": part.cuts}
            for part in whimsy.parts
        ],
    }


def _engraving(engraving: Engraving) -> dict[str, Any]:
    placing = {"middle": engraving.middle, "size": engraving.size, "angle_deg": engraving.angle_deg}
    asked = {"what": engraving.what, "name": engraving.name, "is_back": engraving.is_back}
    return asked | placing | {"loops": engraving.loops}

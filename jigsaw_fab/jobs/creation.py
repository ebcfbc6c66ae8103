"""From a request to a saved puzzle that has not been written yet."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import shapely

from jigsaw_fab.artwork.compose.pages import decode_picture
from jigsaw_fab.artwork.photos.findings import Findings, Found
from jigsaw_fab.artwork.photos.heads import Head
from jigsaw_fab.design.captions import captions_for, load_captions
from jigsaw_fab.design.engravings import engravings_for, require_inscriptions
from jigsaw_fab.design.guides.keep_outs import read_keep_out_request
from jigsaw_fab.design.models import LaidModel
from jigsaw_fab.design.outlines import OUTLINES
from jigsaw_fab.design.pipeline import make_plan, require_honoured
from jigsaw_fab.design.plan import Plan
from jigsaw_fab.design.sources import Files, Sources, gather, load_sources
from jigsaw_fab.design.suggestions import design_puzzle
from jigsaw_fab.errors import InputError
from jigsaw_fab.files import Photos, read_file
from jigsaw_fab.geometry.areas import fitting_scale, sides_of
from jigsaw_fab.geometry.polylines import to_polygon
from jigsaw_fab.jobs.bed_filling import in_fewest_pieces
from jigsaw_fab.jobs.composing import Composed, Composition, attach_layers, repeating
from jigsaw_fab.machines.profile import Profile
from jigsaw_fab.measure.survey import Survey
from jigsaw_fab.messages import option_ref
from jigsaw_fab.options.design import MOST_PIECES, Design, Request
from jigsaw_fab.options.keep_outs import heads_asked_for
from jigsaw_fab.progress import Progress, silent, track
from jigsaw_fab.storage.saved_puzzle import (
    Attachment,
    Collage,
    SavedPuzzle,
    attach_photo,
    attach_sources,
    is_of_drawing,
)

_BACK_PX = 3600  # along the longer side of a page that goes on the back
_ROUGH = 1e-3  # of an outline's side


class Created(NamedTuple):
    saved: SavedPuzzle
    survey: Survey


class Pictured(NamedTuple):
    """What a picture is composed from, with what was worked out about it before."""

    layers: Sequence[Attachment] = ()
    collage: Collage | None = None
    found: Found = {}  # noqa: RUF012 (a named tuple's default)

    @classmethod
    def of(cls, saved: SavedPuzzle) -> "Pictured":
        """If a layer is missing, the picture that was made of them serves."""
        if saved.layers and all(each.data is not None for each in saved.layers):
            return cls(saved.layers, saved.collage, saved.found)
        return cls([saved.picture] if saved.picture and not is_of_drawing(saved.picture) else [], None, saved.found)


Foresight = Callable[[Request, Plan, Attachment | None, bool], None]
"""Given also the photo, and whether there will be a picture at all, it may refuse before anything is drawn."""


def paths_of(photos: Photos) -> list[Path]:
    return [Path(each) for each in ([photos] if isinstance(photos, str | Path) else photos or ())]


def read_layers(photos: Photos, progress: Progress = silent) -> list[Attachment]:
    paths = paths_of(photos)
    tracked = track(paths, "Reading the photos", progress) if len(paths) > 1 else paths
    return list(attach_layers(((read_file(path, "photo"), str(path)) for path in tracked), len(paths)))


def create_from_paths(
    photos: Photos, design: Design, profiles: Sequence[Profile], progress: Progress, foresee: Foresight | None = None
) -> Created:
    pictured = Pictured(read_layers(photos, progress))
    return create(*gather(design), pictured, profiles, progress, foresee=foresee)


def create(
    design: Design,
    files: Files,
    pictured: Pictured,
    profiles: Sequence[Profile],
    progress: Progress,
    most_pieces: int = MOST_PIECES,
    foresee: Foresight | None = None,
    findings: Findings | None = None,
) -> Created:
    """It opens no file. With no photo, a drawing of cuts is its own picture. Findings may be shared among tries."""
    request, findings = Request.of(design), findings or Findings(pictured.found, progress)
    require_honoured(request)
    composition = Composition(pictured.layers, request, findings, progress)
    stand_in = composition.stand_in if pictured.layers else None
    sources = load_sources(replace(request, spare=()), files, stand_in, composition.subject)
    plan = make_plan(request, profiles, sources, most_pieces)
    back = back_of(request, files, plan.size)
    has_picture = bool(pictured.layers or sources.model or (sources.cuts and sources.cuts.is_colored))
    require_inscriptions(request, files)
    if load_captions(request, files) and not has_picture:
        raise InputError(
            f"{option_ref('caption')} is printed in a photo, and there is none.\n"
            f"For bare wood, use {option_ref('engrave')}."
        )
    composed = composition.drawn(*_canvas(plan, sources), pictured.collage) if pictured.layers else None
    picture = composed.picture if composed else None
    if foresee:
        foresee(request, plan, picture, has_picture)
    photo, kinds = picture.photo if picture else None, heads_asked_for(request.spare)
    heads = composition.as_shown(picture).heads(kinds, composed.collage) if composed and photo and kinds else None
    sources = replace(sources, photo=photo, keep_out=read_keep_out_request(request.spare, files, photo, heads))
    made = in_fewest_pieces(request, plan, profiles, sources, progress)
    made = made or design_puzzle(request, plan, profiles, sources, most_pieces, progress)
    if sources.model:
        name, shaded = LaidModel(sources.model, made.plan).shaded()
        composed = Composed(attach_photo(shaded, "picture", name))
    if made.own_picture:
        composed = Composed(attach_photo(made.own_picture.photo, "picture", made.own_picture.name))
    engravings, notices = engravings_for(request, files, made.tiling, made.plan, made.draft)
    saved = SavedPuzzle(made.plan, made.tiling, None, back, made.draft, design, engravings=engravings, names=made.names)
    saved = _with_composed(replace(saved, notices=made.notices + notices), composed, files, findings)
    return Created(captioned(saved, findings), made.survey)


def recomposed(saved: SavedPuzzle, pictured: Pictured, progress: Progress) -> SavedPuzzle:
    """The same cuts, with the picture drawn again from these layers."""
    composition = Composition(pictured.layers, saved.request, findings := Findings(pictured.found, progress), progress)
    size, outline = saved.plan.repeat or saved.plan.size, outline_in_shares(saved)
    composed = composition.drawn(size, outline, pictured.collage, is_settled=True)
    return _with_composed(saved, composed, saved.files, findings)


def captioned(saved: SavedPuzzle, findings: Findings | None = None) -> SavedPuzzle:
    """With those of its request. Heads are looked for only if one has no place."""
    figures, picture = load_captions(saved.request, saved.files), saved.laid(saved.picture)
    if not (figures and picture):
        return replace(saved, captions=())
    pictured, heads = Pictured.of(saved), list[Head]()
    findings = findings or Findings(saved.found)
    if pictured.layers and not all(figure.place for figure in figures):
        composition = Composition(pictured.layers, saved.request, findings, silent).as_shown(saved.picture)
        found = composition.heads(composition.known_kinds, pictured.collage)
        heads = [head.mapped(picture.from_shares) for head in found]
    captions = captions_for(figures, picture, heads, saved.tiling, saved.draft)
    return replace(saved, captions=captions, found=findings.about([each.sha256 for each in pictured.layers]))


def back_of(request: Request, files: Files, size: tuple[float, float]) -> Attachment | None:
    if not (name := request.back):
        return None
    photo = decode_picture(files[name], name, _BACK_PX)
    return attach_photo(
        repeating(photo, size, replace(request, zoom=1)) if request.is_infinite else photo, "picture-back", name
    )


def _with_composed(saved: SavedPuzzle, composed: Composed | None, files: Files, findings: Findings) -> SavedPuzzle:
    if not composed:
        return replace(saved, sources=attach_sources(files, [saved.back]))
    picture, layers, collage, notices = composed
    return replace(
        saved,
        picture=picture,
        layers=layers,
        collage=collage,
        found=findings.about([each.sha256 for each in layers or [picture]]),
        sources=attach_sources(files, (picture, saved.back)),
        notices=(*saved.notices, *notices),
    )


def _canvas(plan: Plan, sources: Sources) -> tuple[tuple[float, float], shapely.Geometry]:
    """The size that the puzzle will have, and its outline in shares of that."""
    if sources.cuts:
        area = shapely.union_all([region.area.buffer(sources.cuts.hairline, 1) for region in sources.cuts.regions])
    elif sources.silhouette:
        area = sources.silhouette.area
    else:
        return plan.size, _in_shares(to_polygon([OUTLINES[plan.outline].draw(1, 1)], _ROUGH))
    width, height = sides_of(area)
    scale = fitting_scale(width, height, plan.sides_to_fit)
    return (scale * width, scale * height), _in_shares(area)


def outline_in_shares(saved: SavedPuzzle) -> shapely.Geometry:
    if saved.plan.repeat:
        return shapely.box(0, 0, 1, 1)
    return _in_shares(to_polygon(saved.tiling.outline, _ROUGH * max(saved.plan.size)))


def _in_shares(area: shapely.Geometry) -> shapely.Geometry:
    """Of its own bounds, from their top left."""
    left, bottom, right, top = area.bounds
    return shapely.transform(area, lambda xy: (xy - (left, top)) / (right - left, bottom - top))

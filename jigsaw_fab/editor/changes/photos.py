"""Other photos, another crop, or none. What was asked of any photo stays; what was marked on the last one goes."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import shapely

from jigsaw_fab.artwork.compose.collage import Canvas, moved
from jigsaw_fab.artwork.photos.findings import Findings
from jigsaw_fab.editor.changes import sparing, words
from jigsaw_fab.editor.changes.redesign import designed, with_options
from jigsaw_fab.editor.choices import INSCRIBED, Aside, Choices
from jigsaw_fab.editor.messages import CropMessage
from jigsaw_fab.editor.version import Version
from jigsaw_fab.errors import InputError
from jigsaw_fab.jobs.composing import Composition, attach_layers
from jigsaw_fab.jobs.creation import Pictured, outline_in_shares, recomposed
from jigsaw_fab.options.declaration import Affects, affecting, given
from jigsaw_fab.options.design import SUBJECT, Design
from jigsaw_fab.options.keep_outs import is_heads
from jigsaw_fab.progress import Progress, track
from jigsaw_fab.storage.reuse import for_next_order, without_picture
from jigsaw_fab.storage.saved_puzzle import Attachment, SavedPuzzle

_NOTICED_CROP = 0.03  # of a photo: less is only its rim
_UNMOVED = 0.05  # mm by which a photo may shift unseen
_KEPT = "The cut is kept as it was, so it takes no heed of this photo."

Upload = tuple[bytes, str]


def attached(files: Sequence[Upload], progress: Progress, present: Sequence[Attachment] = ()) -> list[Attachment]:
    """Those that are present, and then these."""
    return [*present, *attach_layers(track(files, "Reading the photos", progress), len(files) + len(present), present)]


def with_photos(version: Version, layers: Sequence[Attachment], progress: Progress) -> Version:
    """Cuts that have been worked on by hand stay, unless they are to heed the photo. Others are drawn to suit it."""
    saved, choices = version.saved, _for_another(version.choices)
    if saved.picture and not saved.picture.photo and [saved.picture.sha256] == [each.sha256 for each in layers]:
        return version.with_saved(picture=layers[0])
    pictured = Pictured(layers, None, saved.found)
    if choices.request.sees_picture or not version.is_by_hand:
        return designed(version.with_choices(choices), progress, pictured=pictured, may_adapt=True)
    centred: dict[str, Any] = {"focus": Design.focus, "zoom": Design.zoom}
    design, plan = replace(saved.design, **centred), replace(saved.plan, **centred, window=None)
    new = version.with_picture_of(recomposed(replace(saved, design=design, plan=plan), pictured, progress))
    new = words.carried(version, new.with_choices(choices))
    if new.picture and (lost := new.picture.cropped_away) > _NOTICED_CROP:
        return new.saying(f"Your pieces stay as they are, so {lost:.0%} of the photo is cropped.")
    return new


def without_photo(version: Version, name: str, progress: Progress) -> Version:
    """One of a collage, or else all that there is."""
    if others := [each for each in version.saved.layers if name and each.name != name]:
        return with_photos(version, others, progress)
    saved = without_picture(version.saved)
    return words.carried(
        version, Version(saved, _keeping_shape(version, saved).having(aside=_not_of_photo(version.choices)))
    )


def on_same_cut(version: Version, layers: Sequence[Attachment], progress: Progress) -> Version:
    """With nothing else of the last order."""
    saved, had = recomposed(for_next_order(version.saved), Pictured(layers), progress), version.saved
    choices = _keeping_shape(version, saved).changed({"back": None})
    unheeded = [name for name in affecting(Design, Affects.PICTURE) if name in given(choices.asked)]
    aside = [each for each in _not_of_photo(choices) if each.option not in INSCRIBED]
    new = Version(saved, choices.having(aside=aside + [Aside(option=name, reason=_KEPT) for name in unheeded]))
    if had.back or had.engravings or had.captions:
        return new.saying("Only the cut is used again: the last order's words and back photo stay behind.")
    return new


def dragged(version: Version, message: CropMessage, progress: Progress) -> Version:
    """The photo under the puzzle; or one of a collage, within its frame or onto another."""
    at, to = complex(*message.at), complex(*message.to)
    if (picture := version.picture) is None:
        raise InputError("There is no photo to position.")
    if picture.window:
        raise InputError("The outline is this photo's own, so the two stay together.")
    if version.saved.collage and picture.zoom == 1:
        return _in_collage(version, picture.to_shares(at), picture.to_shares(to), progress)
    # The focus goes only as far as the photo can, or it would show at the next size.
    saved, shift = version.saved, to - at
    (left, bottom, right, top), (width, height) = picture.bounds, saved.plan.size
    steps = min(max(shift.real, width - right), -left), min(max(shift.imag, height - top), -bottom)
    if not (has_moved := np.abs(steps) > _UNMOVED).any():
        raise InputError("No more of the photo lies that way, so nothing moves. Zoom in to choose a part of it.")
    x, y = np.where(has_moved, picture.focus_after(complex(*steps)), picture.focus).tolist()
    if _heeds_picture(saved):
        return with_options(version, {"focus": (x, y), "spare": sparing.tied_to_photo(version)}, progress)
    new = version.with_saved(plan=replace(saved.plan, focus=(x, y)), design=replace(saved.design, focus=(x, y)))
    return new.asking_for({"focus": (x, y)})


def _in_collage(version: Version, at: complex, to: complex, progress: Progress) -> Version:
    saved, pictured = version.saved, Pictured.of(version.saved)
    if not (collage := pictured.collage):
        raise InputError("The collage's own photos are not with this puzzle. Drop them in again.")
    frames, boxes = list(collage.frames), [shapely.box(*frame.box) for frame in collage.frames]
    one, other = (int(shapely.distance(boxes, shapely.Point(each.real, each.imag)).argmin()) for each in (at, to))
    if one == other:
        frames[one] = moved(frames[one], to - at)
        if np.allclose(frames[one].photo, collage.frames[one].photo, atol=_UNMOVED / max(saved.plan.size)):
            raise InputError("No more of that photo lies that way. To swap two photos, drag one onto the other.")
    else:
        composition = Composition(pictured.layers, saved.request, Findings(saved.found, progress), progress)
        canvas = Canvas(saved.plan.size[0] / saved.plan.size[1], outline_in_shares(saved))
        for photo, frame in ((one, other), (other, one)):
            frames[photo] = canvas.framed(composition.shot(pictured.layers[photo]), collage.frames[frame].box)
    pictured = pictured._replace(collage=collage._replace(frames=tuple(frames)))
    if _heeds_picture(saved):
        return designed(version, progress, pictured=pictured)
    return version.with_picture_of(recomposed(saved, pictured, progress))


def _heeds_picture(saved: SavedPuzzle) -> bool:
    """Asking to spare faces changes nothing in a photo that has none."""
    return saved.request.sees_picture and bool(saved.guides or saved.request.follow_picture)


def _for_another(choices: Choices) -> Choices:
    request = choices.request
    lapsing = {"focus": Design.focus, "zoom": Design.zoom, "spare": tuple(filter(is_heads, request.spare))}
    return choices.changed(lapsing | ({"outline": SUBJECT} if request.has_subject_outline else {}))


def _keeping_shape(version: Version, saved: SavedPuzzle) -> Choices:
    """An outline that was the last photo itself has become a file of just its shape."""
    choices, outline = _for_another(version.choices), saved.design.outline
    return choices.changed({"outline": outline}) if outline and outline != version.saved.design.outline else choices


def _not_of_photo(choices: Choices) -> list[Aside]:
    return [each for each in choices.aside if each.option not in affecting(Design, Affects.PICTURE)]

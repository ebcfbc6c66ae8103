"""Another photo, another crop, or none. What was asked of any photo stays; what was marked on the last one goes."""

from dataclasses import replace

import numpy as np

from jigsaw_fab.artwork.photos.photo import decode_photo
from jigsaw_fab.design.sources import free_name
from jigsaw_fab.editor.changes import sparing
from jigsaw_fab.editor.changes.redesign import designed, with_options
from jigsaw_fab.editor.choices import ENGRAVED, Aside, Choices
from jigsaw_fab.editor.version import Version
from jigsaw_fab.errors import InputError
from jigsaw_fab.options.declaration import Affects, affecting, given
from jigsaw_fab.options.design import Design, Request
from jigsaw_fab.options.keep_outs import is_faces
from jigsaw_fab.progress import Progress
from jigsaw_fab.storage.reuse import for_next_order, with_picture
from jigsaw_fab.storage.saved_puzzle import Attachment, SavedPuzzle, attach_photo

_NOTICED_CROP = 0.03  # of a photo: less is only its rim
_UNMOVED = 0.05  # mm by which a photo may shift unseen
_KEPT = "The cut is kept as it was, so it takes no heed of this photo."


def attached(data: bytes, name: str) -> Attachment:
    return attach_photo(decode_photo(data, name), "picture", free_name(name, data, {}))


def with_photo(version: Version, picture: Attachment, progress: Progress) -> Version:
    """Cuts that have been worked on by hand stay, unless they are to heed the photo. Others are drawn to suit it."""
    saved, choices = version.saved, _for_another(version.choices)
    if saved.picture and saved.picture.sha256 == picture.sha256:
        return version.with_saved(picture=picture)
    if Request.of(choices.asked).sees_picture or not version.is_by_hand:
        return designed(version.with_saved(picture=picture).with_choices(choices), progress)
    design, plan = replace(saved.design, focus=Design.focus), replace(saved.plan, focus=Request.focus, window=None)
    new = version.with_saved(picture=picture, design=design, plan=plan).with_choices(choices)
    if new.picture and (lost := new.picture.cropped_away) > _NOTICED_CROP:
        return new.saying(f"Your pieces stay as they are, so {lost:.0%} of the photo is cropped.")
    return new


def without_photo(version: Version) -> Version:
    saved = with_picture(version.saved, None)
    return Version(saved, _keeping_shape(version, saved).having(aside=_not_of_photo(version.choices)))


def on_same_cut(version: Version, picture: Attachment) -> Version:
    """With nothing else of the last order."""
    saved, had = for_next_order(version.saved, picture), version.saved
    choices = _keeping_shape(version, saved).changed({"back": None})
    unheeded = [name for name in affecting(Design, Affects.PICTURE) if name in given(choices.asked)]
    aside = [each for each in _not_of_photo(choices) if each.option not in ENGRAVED]
    new = Version(saved, choices.having(aside=aside + [Aside(option=name, reason=_KEPT) for name in unheeded]))
    if had.back or had.engravings:
        return new.saying("Only the cut is used again: the last order's engraving and back photo stay behind.")
    return new


def cropped(version: Version, shift: complex, progress: Progress) -> Version:
    """The focus goes only as far as the photo can, or it would show at the next size."""
    saved, picture = version.saved, version.picture
    if picture is None:
        raise InputError("There is no photo to position.")
    if picture.window:
        raise InputError("The outline is this photo's own, so the two stay together.")
    (left, bottom, right, top), (width, height) = picture.bounds, saved.plan.size
    steps = min(max(shift.real, width - right), -left), min(max(shift.imag, height - top), -bottom)
    if not (has_moved := np.abs(steps) > _UNMOVED).any():
        raise InputError("No more of the photo lies that way, so nothing moves.")
    x, y = np.where(has_moved, picture.focus_after(complex(*steps)), picture.focus).tolist()
    if saved.request.sees_picture and (saved.guides or saved.request.follow_picture):
        return with_options(version, {"focus": (x, y), "spare": sparing.tied_to_photo(version)}, progress)
    new = version.with_saved(plan=replace(saved.plan, focus=(x, y)), design=replace(saved.design, focus=(x, y)))
    return new.with_choices(version.choices.changed({"focus": (x, y)}))


def _for_another(choices: Choices) -> Choices:
    return choices.changed({"focus": Design.focus, "spare": tuple(filter(is_faces, Request.of(choices.asked).spare))})


def _keeping_shape(version: Version, saved: SavedPuzzle) -> Choices:
    """An outline that was the last photo itself has become a file of just its shape."""
    choices, outline = _for_another(version.choices), saved.design.outline
    return choices.changed({"outline": outline}) if outline and outline != version.saved.design.outline else choices


def _not_of_photo(choices: Choices) -> list[Aside]:
    return [each for each in choices.aside if each.option not in affecting(Design, Affects.PICTURE)]

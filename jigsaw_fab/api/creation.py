"""From a request to a saved puzzle that has not been written yet."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from jigsaw_fab.api.fault_pictures import marked_drawing
from jigsaw_fab.artwork.drawings.cut_file import LARGEST_CUT_FILES
from jigsaw_fab.artwork.photos.photo import decode_photo, load_photo
from jigsaw_fab.design.engravings import engravings_for
from jigsaw_fab.design.remedies import design_puzzle
from jigsaw_fab.design.sources import Files, free_name, gather, load_sources
from jigsaw_fab.errors import DrawingError
from jigsaw_fab.machines.profile import Profile
from jigsaw_fab.measure.survey import Survey
from jigsaw_fab.options.design import MOST_PIECES, Design
from jigsaw_fab.progress import Progress
from jigsaw_fab.storage.attachments import Attachment, attach_photo, attach_sources
from jigsaw_fab.storage.saved_puzzle import SavedPuzzle


class Created(NamedTuple):
    saved: SavedPuzzle
    survey: Survey


def create_from_paths(
    photo: str | Path | None, design: Design, profiles: Sequence[Profile], progress: Progress
) -> Created:
    picture = None
    if photo is not None:
        picture = attach_photo(load_photo(Path(photo)), "picture", free_name(Path(photo).name, b"", {}))
    return create(*gather(design), picture, profiles, progress)


def create(
    request: Design,
    files: Files,
    picture: Attachment | None,
    profiles: Sequence[Profile],
    progress: Progress,
    most_pieces: int = MOST_PIECES,
) -> Created:
    """It opens no file. With no photo, a drawing of cuts is its own picture."""
    picture = None if picture and is_of_drawing(picture) else picture
    try:
        sources = load_sources(request, files, picture.photo if picture else None)
        made = design_puzzle(request, profiles, sources, most_pieces, progress)
    except DrawingError as refusal:
        refusal.picture = marked_drawing(refusal)
        raise
    if sources.cuts and made.drawn_box and not picture:
        from jigsaw_fab.artwork.drawings.own_colors import own_colors  # few designs need its readers

        if colors := own_colors(sources.cuts, made.drawn_box, made.plan.size):
            picture = attach_photo(colors.photo, "picture", sources.cuts.name)
            made = made._replace(plan=replace(made.plan, window=colors.window))
    back = back_of(request, files)
    engravings, notices = engravings_for(request, files, made.tiling, made.plan.size[0], made.draft.whimsies)
    saved = SavedPuzzle(
        made.plan,
        made.tiling,
        picture,
        back,
        made.draft,
        request,
        attach_sources(files, (picture, back)),
        notices=made.notices + notices,
        engravings=engravings,
    )
    return Created(saved, made.survey)


def is_of_drawing(picture: Attachment) -> bool:
    """Whether it is a drawing's own colours, which are drawn again with its cuts."""
    return Path(picture.name).suffix.lower() in LARGEST_CUT_FILES


def back_of(request: Design, files: Files) -> Attachment | None:
    name = str(request.back or "")
    return attach_photo(decode_photo(files[name], name), "picture-back", name) if name else None

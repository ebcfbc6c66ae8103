"""A puzzle without what it no longer needs, and without what belongs to one customer."""

from dataclasses import replace
from pathlib import PurePath
from typing import Any

from jigsaw_fab.artwork.photos.privacy import only_shapes
from jigsaw_fab.design.guides.guides import CutGuides
from jigsaw_fab.design.sources import Files, free_name
from jigsaw_fab.messages import listed
from jigsaw_fab.options.declaration import Affects, affecting, declared
from jigsaw_fab.options.design import Design
from jigsaw_fab.options.values import File, split_place
from jigsaw_fab.storage.saved_puzzle import SavedPuzzle, attach_sources


def without_picture(saved: SavedPuzzle) -> SavedPuzzle:
    """The cuts stay, but nothing is asked of the picture any more, and nothing of it is left."""
    options: dict[str, Any] = {
        name: getattr(Design(), name) for name in (*affecting(Design, Affects.PICTURE), "caption")
    }
    window = saved.plan.window if saved.plan.repeat else None  # a repeat's place is the cuts', not the photo's
    design, plan, files = replace(saved.design, **options), replace(saved.plan, **options, window=window), saved.files
    if saved.request.has_subject_outline:
        design = replace(design, outline=None)
    elif (outline := saved.request.outline or "") in files and (shape := only_shapes(files[outline])) != files[outline]:
        name = free_name("outline.svg" if PurePath(outline).suffix.lower() == ".svg" else "outline.png", shape, files)
        design, plan, files = replace(design, outline=name), replace(plan, outline=name), {**files, name: shape}
    lines = () if saved.request.follow_picture else saved.guides.lines
    draft = saved.draft and replace(saved.draft, guides=CutGuides(lines=lines))
    bare = replace(saved, picture=None, layers=(), collage=None, found={}, captions=())
    return _with_files(replace(bare, design=design, plan=plan, draft=draft, notices=()), files)


def for_next_order(saved: SavedPuzzle) -> SavedPuzzle:
    """Only the shapes and the machines' settings: no photo, no words, and no picture within a drawing."""
    nothing: dict[str, Any] = {name: getattr(Design(), name) for name in ("back", "engrave", "engrave_back", "enhance")}
    jobs = {
        name: job._replace(modified=False, options={key: each for key, each in job.options.items() if key != "title"})
        for name, job in saved.jobs.items()
    }
    design, plan = replace(saved.design, **nothing), replace(saved.plan, **nothing)
    new = without_picture(replace(saved, back=None, engravings=(), design=design, plan=plan, jobs=jobs))
    return _with_files(new, {name: only_shapes(data) for name, data in new.files.items()})


def left_behind(saved: SavedPuzzle) -> tuple[str, ...]:
    """Notices of what the next order will lack."""
    had = {"back photo": saved.back, "engraving": saved.engravings, "caption": saved.captions}
    had["title"] = tuple(job.options["title"] for job in saved.jobs.values() if job.options.get("title"))
    own = [what for what, is_there in had.items() if is_there]
    notices = [f"Only the cut is used again: the first puzzle's {listed(own, 'and')} stayed behind."] if own else []
    unheeding = "The cuts were drawn for the first photo, and take no heed of this one's faces and shapes."
    return (*notices, *[unheeding] * saved.request.sees_picture)


def without_unused_files(saved: SavedPuzzle) -> SavedPuzzle:
    """The editor keeps all that was uploaded, to be chosen again."""
    return _with_files(saved, saved.files)


def _with_files(saved: SavedPuzzle, files: Files) -> SavedPuzzle:
    """Those of them that it names. One that is missing stays on the list."""
    named = {str(job.options.get("icc")) for job in saved.jobs.values()}
    named |= {whimsy.figure for whimsy in (saved.draft.whimsies if saved.draft else ())}
    for name, option in declared(Design).items():
        if isinstance(option.type, File) and (value := getattr(saved.request, name)):
            entries = value if option.type.repeats else [value]
            named |= {*entries, *(split_place(entry)[0].strip() for entry in entries)}
    at_hand = attach_sources({name: data for name, data in files.items() if name in named}, saved.photos)
    return replace(
        saved, sources=(*at_hand, *(each for each in saved.sources if each.data is None and each.name in named))
    )

"""From the text of `puzzle.json`, of any released version, to a puzzle that is known to be whole."""

import json
from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from pathlib import PurePosixPath
from typing import Any

import numpy as np
from pydantic import ValidationError

from jigsaw_fab.artwork.compose.collage import Frame
from jigsaw_fab.design.locks import LOCKS
from jigsaw_fab.design.rules import kind_asked_for
from jigsaw_fab.errors import InputError
from jigsaw_fab.geometry.chains import Chain
from jigsaw_fab.geometry.curve import areas_of
from jigsaw_fab.machines.profile import MACHINE_KINDS, Profile
from jigsaw_fab.messages import option_ref
from jigsaw_fab.model.tiling import OUTSIDE, Tiling
from jigsaw_fab.options.declaration import declared
from jigsaw_fab.options.design import LONGEST_SIDE, Design
from jigsaw_fab.options.fabrication import Fabrication
from jigsaw_fab.storage.records import CollageRecord, FileRecord, JobRecord, PuzzleRecord
from jigsaw_fab.storage.saved_puzzle import VERSION, Attachment, Collage, EarlierJob, SavedPuzzle, digest_of
from jigsaw_fab.storage.writer import FORMAT

Fetch = Callable[[Attachment], Attachment]
"""Gives an attachment its data, if that can be found."""

_UNKNOWN = ("extra_forbidden", "unexpected_keyword_argument", "literal_error")  # as pydantic calls a key or a word
_MEETING = 1e-3  # mm between the ends of edges at one corner
_SMALLEST_LOOP = 0.01  # mm²
_LONGEST_QUOTE = 40  # characters


def parse_puzzle(data: bytes, name: str, fetch: Fetch = lambda attachment: attachment) -> SavedPuzzle:
    document, contents = _document(data, name), dict[str, bytes]()
    try:
        if int(document["version"]) == 1:
            from jigsaw_fab.storage import version_1  # its models take time to build

            document, contents = version_1.upgrade(document)
        record = PuzzleRecord.model_validate(document)
        jobs = [_job(job, name) for job in record.jobs]
    except ValidationError as error:
        raise _refusal(name, error) from error
    _require_known(name, "layout", [record.design.layout], declared(Design)["layout"].type.choices)
    _require_known(name, "lock", [record.design.lock], LOCKS)
    _require_known(name, "option", record.request, declared(Design))
    if problem := _inconsistency(tiling := record.tiling()):
        raise damaged(name, problem)
    changed: list[str] = []

    def attached(file: FileRecord) -> Attachment:
        found = Attachment(file.file, file.sha256, file.name, contents.get(file.file), was=file.was)
        found = fetch(found) if found.data is None else found
        if found.data is None or (digest := digest_of(found.data)) == file.sha256:
            return found.bare()
        # It may be the maker's own original, which was there first.
        if (now := replace(found, sha256=digest, was="").bare()).sha256 == file.sha256:
            return replace(now, was=file.was)
        changed.append(file.file)
        return now

    picture, back = (attached(side) if side else None for side in (record.picture, record.back))
    sources, layers = (tuple(map(attached, some)) for some in (record.sources, record.layers))
    request: dict[str, Any] = record.request
    # No option asks for a replacement. It alone has no draft, and no two pieces that touch.
    kind = kind_asked_for(record.design) if record.draft or tiling.inner_indices else "replacement"
    return SavedPuzzle(
        replace(record.design, kind=kind),
        tiling,
        picture,
        back,
        record.draft.draft() if record.draft else None,
        Design(**request),
        sources,
        {job.profile.name: job for job in jobs},
        record.origin,
        tuple(
            f"{file} is not the file that this puzzle was made with. It is used as it is now." for file in set(changed)
        ),
        tuple(each.engraving() for each in record.engravings),
        record.names,
        layers,
        _collage(record.collage) if record.collage else None,
        tuple(each.engraving() for each in record.captions),
        {key: tuple(map(tuple, things)) for key, things in record.found.items()},
    )


def _collage(record: CollageRecord) -> Collage:
    frames = tuple(Frame(each.box, each.photo) for each in record.frames)
    return Collage(record.shape, frames, tuple(each.width_px for each in record.frames))


def damaged(name: str, problem: str) -> InputError:
    return InputError(
        f"{name} is damaged ({problem}).\nRestore a copy, or make it again with the same {option_ref('seed')}."
    )


def _from_later_release(name: str, what: str) -> InputError:
    return InputError(f"{name} has {what}, so a later jigsaw-fab may have written it.\nUpgrade jigsaw-fab to open it.")


def _document(data: bytes, name: str) -> dict[str, Any]:
    advice = "Give a .jigsaw file, or the puzzle.json of a puzzle's folder."
    try:
        document = json.loads(data)
    except (ValueError, RecursionError) as error:
        cause = "it is not text" if isinstance(error, UnicodeError) else error
        raise InputError(f"{name} is not a saved puzzle, or is damaged: {cause}.\n{advice}") from error
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise InputError(f"{name} is not a saved puzzle. {advice}")
    version = document.get("version")
    if isinstance(version, int | float) and version > VERSION:
        raise _from_later_release(name, f"format version {version}, and this one reads up to version {VERSION}")
    if not any(version in (known, str(known)) for known in range(1, VERSION + 1)):
        raise damaged(name, f"its version is {str(version)[:_LONGEST_QUOTE]}")
    return document


def _refusal(name: str, error: ValidationError) -> InputError:
    """A key that is not known explains any other fault."""
    first = min(error.errors(), key=lambda each: each["type"] not in _UNKNOWN)
    where = ".".join(str(key)[:_LONGEST_QUOTE] for key in first["loc"])
    if first["type"] == "literal_error":
        return _from_later_release(name, f"the unknown word '{str(first['input'])[:_LONGEST_QUOTE]}' at {where}")
    if first["type"] in _UNKNOWN:
        return _from_later_release(name, f"the unknown key '{where}'")
    return damaged(name, f"{where}: {first['msg']}")


def _require_known(name: str, what: str, words: Iterable[object], known: Collection[str]) -> None:
    for word in map(str, words):
        if word not in known:
            raise _from_later_release(name, f"the unknown {what} '{word[:_LONGEST_QUOTE]}'")


def _job(record: JobRecord, name: str) -> EarlierJob:
    _require_known(name, "option", record.options, declared(Fabrication))
    _require_known(name, "kind of machine", [record.profile.get("kind")], MACHINE_KINDS)
    try:
        profile = Profile.model_validate(record.profile)
        own = (
            None if record.own is None else Profile.model_validate(record.profile | record.own | {"name": profile.name})
        )
    except InputError as error:
        raise _from_later_release(name, f"a job that cannot be read ({error})") from error
    if profile.name != PurePosixPath(profile.name.replace("\\", "/")).name or not profile.name.strip(". "):
        raise damaged(name, "a machine's name is a path")
    return EarlierJob(profile, record.options, record.modified, own)


def _inconsistency(tiling: Tiling) -> str | None:
    """Why the edges are no planar map, if they are not."""
    if len(set(tiling.ids)) < len(tiling.ids):
        return "two pieces have the same id"
    if not set(tiling.whimsies) < set(range(len(tiling.ids))):
        return "the whimsies are not among the pieces"
    places: dict[int, complex] = {}
    for index, edge in enumerate(tiling.edges):
        if not (0 <= edge.left < len(tiling.ids) and OUTSIDE <= edge.right < len(tiling.ids)):
            return f"edge {index} names a piece that does not exist"
        for corner, place in ((edge.start, edge.curve.start), (edge.end, edge.curve.end)):
            if abs(places.setdefault(corner, place) - place) > _MEETING:
                return f"edge {index} does not meet its neighbours"
    if not all(tiling.edges_of):
        return "a piece or the border has no edges"
    chain = Chain.of([edge.curve for edge in tiling.edges])
    too_far = np.searchsorted(np.cumsum(chain.counts), np.flatnonzero(np.abs(chain.points) > 2 * LONGEST_SIDE), "right")
    one_sided = (index for index, edge in enumerate(tiling.edges) if edge.left == edge.right)
    for index in (*too_far[:1], *one_sided, *chain.with_repeats()):
        return f"edge {index} is degenerate"
    regions = (*tiling.regions, tiling.outline)
    named = [(name, loop) for name, region in zip((*tiling.ids, "border"), regions, strict=True) for loop in region]
    for (name, loop), area in zip(named, areas_of([loop for _, loop in named]), strict=True):
        if not (loop.closed and abs(area) > _SMALLEST_LOOP):
            return f"the outline of {name} does not close"
    return None

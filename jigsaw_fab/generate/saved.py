"""The saved puzzle, `puzzle.json`. docs/saved-puzzles.md describes the format."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from jigsaw_fab.errors import InputError
from jigsaw_fab.generate.spec import LONGEST_SIDE, Spec
from jigsaw_fab.geometry.curve import Curve
from jigsaw_fab.model.puzzle import OUTSIDE, Edge, Puzzle

FORMAT = "jigsaw-fab puzzle"
VERSION = 1
_LARGEST_FILE = 500_000_000  # bytes: several times the largest puzzle

_Coordinate = Annotated[float, Field(ge=-LONGEST_SIDE, le=2 * LONGEST_SIDE)]
_Bulge = Annotated[float, Field(ge=-1000, le=1000)]


class PictureRecord(BaseModel):
    """A photo that lies beside the saved puzzle."""

    model_config = ConfigDict(frozen=True)

    file: str = Field(pattern=r"^[\w-]+\.\w+$")
    sha256: str


_Path = Annotated[list[tuple[_Coordinate, _Coordinate, _Bulge]], Field(min_length=2)]


class _WhimsyRecord(BaseModel):
    piece: int
    engraving: list[_Path]


class _EdgeRecord(BaseModel):
    corners: tuple[int, int]
    pieces: tuple[int | None, int | None]
    locked: bool
    path: _Path


class _Record(BaseModel):
    design: Spec
    picture: PictureRecord | None = None
    back: PictureRecord | None = None
    whimsies: list[_WhimsyRecord] = []
    pieces: list[Annotated[str, Field(pattern=r"^[A-Za-z0-9-]{1,24}$")]] = Field(min_length=2)
    edges: list[_EdgeRecord]


@dataclass(frozen=True)
class SavedPuzzle:
    spec: Spec
    puzzle: Puzzle
    picture: PictureRecord | None = None
    back: PictureRecord | None = None

    def to_json(self) -> str:
        """One line to a key and to an edge, which keeps the file readable and small."""
        head = {
            "format": FORMAT,
            "version": VERSION,
            "design": self.spec.model_dump(),
            "picture": self.picture and self.picture.model_dump(),
            "back": self.back and self.back.model_dump(),
            "pieces": self.puzzle.ids,
            "whimsies": [
                {"piece": piece, "engraving": list(map(_path_json, lines))}
                for piece, lines in self.puzzle.whimsies.items()
            ],
        }
        keys = "".join(f"{json.dumps(key)}: {json.dumps(value)},\n" for key, value in head.items())
        edges = ",\n".join(json.dumps(_edge_json(edge), separators=(",", ":")) for edge in self.puzzle.edges)
        return f'{{\n{keys}"edges": [\n{edges}\n]}}\n'

    @property
    def fingerprint(self) -> str:
        """Equal for puzzles with the same shapes and the same picture on them."""
        digest = hashlib.sha256(
            repr([side and (side.sha256, self.spec.focus) for side in (self.picture, self.back)]).encode()
        )
        for edge in self.puzzle.edges:
            digest.update(edge.curve.points.tobytes() + edge.curve.bulges.tobytes())
        return digest.hexdigest()[:12]


def load_puzzle(path: Path) -> SavedPuzzle:
    try:
        if path.stat().st_size > _LARGEST_FILE:
            raise InputError(f"{path} is not a saved puzzle: it is larger than {_LARGEST_FILE // 10**6} MB.")
        return parse_puzzle(path.read_bytes(), str(path))
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}. Give the puzzle.json that 'make' wrote.") from error


def parse_puzzle(data: bytes, name: str) -> SavedPuzzle:
    try:
        document = json.loads(data)
    except (ValueError, RecursionError) as error:
        raise InputError(
            f"{name} is not a saved puzzle, or is damaged: {error}.\nGive the puzzle.json that 'make' wrote."
        ) from error
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise InputError(f"{name} is not a saved puzzle. Give the puzzle.json that 'make' wrote.")
    if document.get("version") != VERSION:
        raise InputError(
            f"{name} has format version {document.get('version')}, and this jigsaw-fab reads version {VERSION}.\n"
            "Upgrade jigsaw-fab to open it."
        )
    try:
        record = _Record.model_validate(document)
    except ValidationError as error:
        first = error.errors()[0]
        raise _damaged(name, f"{'.'.join(map(str, first['loc']))}: {first['msg']}") from error
    whimsies = {whimsy.piece: tuple(map(_curve_from, whimsy.engraving)) for whimsy in record.whimsies}
    puzzle = Puzzle(tuple(map(_edge_from, record.edges)), tuple(record.pieces), whimsies)
    if problem := _inconsistency(puzzle):
        raise _damaged(name, problem)
    return SavedPuzzle(record.design, puzzle, record.picture, record.back)


def _damaged(name: str, problem: str) -> InputError:
    return InputError(f"{name} is damaged ({problem}).\nRestore a copy, or make it again with the same seed.")


def _edge_json(edge: Edge) -> dict[str, Any]:
    return {
        "corners": (edge.start, edge.end),
        "pieces": [None if piece == OUTSIDE else piece for piece in (edge.left, edge.right)],
        "locked": edge.locked,
        "path": _path_json(edge.curve),
    }


def _path_json(curve: Curve) -> list[list[float]]:
    return np.stack([curve.points.real, curve.points.imag, np.append(curve.bulges, 0)], axis=-1).tolist()


def _curve_from(path: _Path) -> Curve:
    rows = np.array(path)
    return Curve(rows[:, 0] + 1j * rows[:, 1], rows[:-1, 2])


def _edge_from(record: _EdgeRecord) -> Edge:
    left, right = (OUTSIDE if piece is None else piece for piece in record.pieces)
    return Edge(_curve_from(record.path), *record.corners, left, right, record.locked)


def _inconsistency(puzzle: Puzzle) -> str | None:
    """Why the edges are no planar map, if they are not."""
    if len(set(puzzle.ids)) < len(puzzle.ids):
        return "two pieces have the same id"
    if not set(puzzle.whimsies) < set(range(len(puzzle.ids))):
        return "the whimsies are not among the pieces"
    places: dict[int, complex] = {}
    for index, edge in enumerate(puzzle.edges):
        if not (0 <= edge.left < len(puzzle.ids) and OUTSIDE <= edge.right < len(puzzle.ids)):
            return f"edge {index} names a piece that does not exist"
        for corner, place in ((edge.start, edge.curve.start), (edge.end, edge.curve.end)):
            if abs(places.setdefault(corner, place) - place) > 1e-3:
                return f"edge {index} does not meet its neighbours"
        if edge.left == edge.right or not edge.curve.chords.all():
            return f"edge {index} is degenerate"
    if not all(puzzle.edges_of):
        return "a piece or the border has no edges"
    for name, region in zip((*puzzle.ids, "border"), (*puzzle.regions, puzzle.outline), strict=True):
        if not all(loop.closed and abs(loop.area) > 0.01 for loop in region):
            return f"the outline of {name} does not close"
    return None

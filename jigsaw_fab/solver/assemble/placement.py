"""Where the pieces lie and which locks are closed: the state that assembly changes."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from jigsaw_fab.geometry.groups import connected
from jigsaw_fab.solver.match.locks import Locks
from jigsaw_fab.solver.raster import Array

FREE = -1
_APART = 1e4  # piece sizes between groups, along a tree's third axis: more than any search reaches


class Motion(NamedTuple):
    """Takes a point `z` to `turn * z + shift`."""

    turn: Array
    shift: Array


def spaced(points: Array, groups: Array) -> Array:
    """Coordinates for a k-d tree in which only points of one group can be near each other."""
    return np.stack([points.real, points.imag, groups * _APART], axis=1)


@dataclass
class Placement:
    """A piece's point `z` lies at `turn * z + shift` in the frame of its group."""

    locks: Locks
    turn: Array
    shift: Array
    group: Array
    mate: Array  # for each lock, the one that it is closed with, or FREE

    @classmethod
    def loose(cls, pieces: int, locks: Locks) -> "Placement":
        turn, shift = np.ones(pieces, complex), np.zeros(pieces, complex)
        return cls(locks, turn, shift, group=np.arange(pieces), mate=np.full(len(locks), FREE))

    def copy(self) -> "Placement":
        return Placement(self.locks, self.turn.copy(), self.shift.copy(), self.group.copy(), self.mate.copy())

    @property
    def joints(self) -> Array:
        """Rows of socket and knob."""
        sockets = np.flatnonzero((self.mate != FREE) & ~self.locks.is_knob)
        return np.stack([sockets, self.mate[sockets]], axis=1)

    @property
    def group_sizes(self) -> Array:
        """For each piece, the number of pieces in its group."""
        return np.bincount(self.group)[self.group]

    @property
    def is_whole(self) -> bool:
        return bool((self.group == self.group[0]).all())

    @property
    def unsettled(self) -> float:
        """The share of the sockets that are open."""
        sockets = ~self.locks.is_knob
        return float((self.mate[sockets] == FREE).sum() / max(sockets.sum(), 1))

    def pose(self, pieces: Array) -> Motion:
        return Motion(self.turn[pieces], self.shift[pieces])

    def place(self, pieces: Array | int, points: Array) -> Array:
        return self.turn[pieces] * points + self.shift[pieces]

    def close(self, joints: Array) -> None:
        self.mate[joints] = joints[:, ::-1]

    def open(self, joints: Array) -> None:
        """Part these joints, and any group that then falls apart."""
        self.mate[joints] = FREE
        self.regroup()

    def regroup(self) -> None:
        """By the joints alone."""
        self.group = connected(len(self.group), self.locks.piece[self.joints])

    def merge(self, moving: int, host: int, turn: complex, shift: complex) -> None:
        members = self.group == moving
        self.turn[members] *= turn
        self.shift[members] = turn * self.shift[members] + shift
        self.group[members] = host

"""Laying the groups out on one picture, the largest first and each square to the page."""

from dataclasses import dataclass

import cv2
import numpy as np

from jigsaw_fab.geometry.polylines import from_xy, to_xy
from jigsaw_fab.solver.assemble.assembly import Assembly
from jigsaw_fab.solver.assemble.verdict import Joint, Verdict
from jigsaw_fab.solver.raster import Array

_MARGIN = 0.3  # piece sizes around each group
_PAGE_WIDTH = 1.2  # times the side of a square with the area of all the groups
_CLEARLY_SIDEWAYS, _LEAST_SKY = 2, 4  # a factor over up or down, and CIELAB, before a picture is turned on its side
_MOST_PIXELS = 60e6  # bounds memory
_LONGEST_SIDE = 30_000  # pixels; OpenCV draws no further


@dataclass(frozen=True)
class Arrangement:
    """A point `z` of group `g` lies at the pixel `turn[g] * z + shift[g]`."""

    width: int
    height: int
    turn: Array
    shift: Array
    transforms: Array  # (pieces, 2, 3): from each piece's own picture


def arrange(assembly: Assembly, groups: Array) -> Arrangement:
    rims = assembly.rims
    placed = assembly.placement.place(rims.owner, rims.points)
    group_of = groups[rims.owner]
    clouds = [placed[group_of == group] for group in range(groups.max() + 1)]
    turn = np.array([squaring(cloud) for cloud in clouds])
    turn[0] *= _sky_up(turn[0] * clouds[0], rims.looks["color"][group_of == 0])

    turned = [to_xy(cloud * spin) for cloud, spin in zip(clouds, turn, strict=True)]
    corners, extent = _shelves(np.array([np.ptp(cloud, axis=0) + _MARGIN for cloud in turned]))
    shift = from_xy(corners + _MARGIN - [cloud.min(axis=0) for cloud in turned])
    extent = extent + _MARGIN

    scale = min(assembly.piece_size, np.sqrt(_MOST_PIXELS / extent.prod()), _LONGEST_SIDE / extent.max())
    turn, shift = turn * scale, shift * scale
    width, height = np.ceil(extent * scale).astype(int).tolist()
    transforms = transforms_to(assembly, turn[group_of] * placed + shift[group_of], np.arange(len(rims)))
    return Arrangement(width, height, turn, shift, transforms)


def in_reading_order(verdict: Verdict, arrangement: Arrangement) -> list[Joint]:
    """The joints at their places in the picture. Closed in this order, they grow each group row by row."""
    row_height = abs(arrangement.turn[0])  # one piece size
    ranked = []
    for joint in verdict.joints:
        group = verdict.groups[joint.pieces[0]]
        place = arrangement.turn[group] * joint.place + arrangement.shift[group]
        ranked.append((group, place.imag // row_height, place.real, joint.pieces, place))
    return [Joint(pieces, place) for *_, pieces, place in sorted(ranked)]


def transforms_to(assembly: Assembly, targets: Array, pieces: Array) -> Array:
    """For each of these pieces, the affine map that best takes its rim from its picture to its rows of the targets."""
    rims, maps = assembly.rims, []
    for start, count in zip(rims.start[pieces], rims.count[pieces], strict=True):
        source = np.column_stack([to_xy(assembly.pixels[start : start + count]), np.ones(count)])
        maps.append(np.linalg.lstsq(source, to_xy(targets[start : start + count]))[0].T)
    return np.stack(maps)


def squaring(cloud: Array) -> complex:
    """The turn that lays these points in their smallest box, with its longer side across."""
    box = from_xy(cv2.boxPoints(cv2.minAreaRect(to_xy(cloud).astype(np.float32))))
    side = max(box[1] - box[0], box[2] - box[1], key=abs)
    return complex(np.exp(-1j * np.angle(side if side.real > 0 else -side)))


def _sky_up(cloud: Array, colors: Array) -> complex:
    """A guess at the quarter turn that stands a picture upright: its lighter, bluer side is usually the top."""
    lightness, _, yellowness = colors.T
    sky = lightness - yellowness
    toward = ((sky - sky.mean()) * (cloud - cloud.mean())).mean() / cloud.std()
    if abs(toward.real) > max(_CLEARLY_SIDEWAYS * abs(toward.imag), _LEAST_SKY):
        return -1j * np.sign(toward.real)
    return -1 if toward.imag > 0 else 1


def _shelves(sizes: Array) -> tuple[Array, Array]:
    """The corner of each box, in rows, and the width and height of them all."""
    width = max(sizes[:, 0].max(), _PAGE_WIDTH * np.sqrt(sizes.prod(axis=1).sum()))
    corners, x, y, bottom = [], 0.0, 0.0, 0.0
    for box_width, box_height in sizes:
        if x + box_width > width:
            x, y = 0.0, bottom
        corners.append((x, y))
        x, bottom = x + box_width, max(bottom, y + box_height)
    return np.array(corners), (corners + sizes).max(axis=0)

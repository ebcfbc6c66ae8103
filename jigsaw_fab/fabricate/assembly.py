"""A box or a frame, put together from the very parts that are made for it."""

from collections.abc import Sequence
from typing import NamedTuple

from jigsaw_fab.fabricate.parts import Mount, Part
from jigsaw_fab.fabricate.solids.body import Body


class Member(NamedTuple):
    body: Body  # on its part's plane, without its engraving
    mount: Mount
    part: Part


def assemblies_of(parts: Sequence[Part]) -> dict[str, list[Member]]:
    found: dict[str, list[Member]] = {}
    for part in (part for part in parts if part.assembly):
        for name, outline, mount in zip(part.tiling.ids, part.tiling.regions, part.mounts, strict=True):
            body = Body(name, outline, part.profile.thickness, above=part.pockets)
            found.setdefault(part.assembly, []).append(Member(body, mount, part))
    return found

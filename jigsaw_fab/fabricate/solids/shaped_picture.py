"""A picture that a printer builds into the tops of the pieces."""

import itertools
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from jigsaw_fab.artwork.photos.picture import Picture
from jigsaw_fab.fabricate.nest.packer import Pose
from jigsaw_fab.fabricate.solids.body import Body
from jigsaw_fab.fabricate.solids.mesh import Mesh
from jigsaw_fab.geometry.polylines import Geometries
from jigsaw_fab.machines.profile import Profile
from jigsaw_fab.machines.spools import Spool


class Volume(NamedTuple):
    """A watertight share of a body, and the filament that prints it, from 0."""

    mesh: Mesh
    filament: int = 0


class Change(NamedTuple):
    """Load this colour for the layer whose top is at this height."""

    height: float
    color: str


class ShapedPicture:
    """A pose takes a piece from the puzzle's plane, where the picture lies, to where its body is."""

    profile: Profile  # with the layers that it needs
    spools: Sequence[Spool] = ()  # in order
    body: int = 0  # the one that the pieces are made of
    swaps: int = 0  # changes of filament on one plate
    inner_walls: float = 0  # mm² that a nozzle goes round, in each mm² of picture
    is_inlay: bool = False  # several are loaded at once
    is_tinted: bool = False  # its colours come from thin layers that show through each other
    changes: Sequence[Change] = ()
    depth: float = 0  # mm of the top that it takes
    rise: float = 0  # mm that it stands above that
    is_exact: bool = False  # it can give CAD solids too

    @property
    def filaments(self) -> tuple[str, ...]:
        return tuple(each.color for each in self.spools)

    def volumes_of_all(self, placed: Sequence[tuple[Body, Pose]]) -> Iterator[list[Volume]]:
        return itertools.starmap(self.volumes, placed)

    def solid(self, body: Body) -> Any:
        """For a body where it lies in the puzzle."""
        raise NotImplementedError

    def look(self, picture: Picture) -> Picture:
        """What that picture becomes, as it will be seen."""
        raise NotImplementedError

    def volumes(self, body: Body, pose: Pose) -> list[Volume]:
        raise NotImplementedError

    def volumes_of_mesh(self, mesh: Mesh, pose: Pose) -> list[Volume]:
        """The same for a solid of any form."""
        raise NotImplementedError

    def mean_height(self, pieces: Geometries) -> float:
        """Of these pieces, for their weight."""
        return self.profile.thickness

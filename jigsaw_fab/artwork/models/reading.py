"""From a file to a model. The readers are slow to load."""

from functools import lru_cache
from pathlib import PurePath

from jigsaw_fab.artwork.cuts.earth import Earth
from jigsaw_fab.artwork.models.model import HEIGHT_MAP_ENDINGS, SOLID_ENDINGS, Model
from jigsaw_fab.errors import InputError


@lru_cache(maxsize=1)  # the design, each machine and the editor all ask for it
def read_model(data: bytes, name: str, earth: Earth | None = None) -> Model:
    """A height map that knows where it lies is laid under that map."""
    ending = PurePath(name).suffix.lower()
    if ending in HEIGHT_MAP_ENDINGS:
        from jigsaw_fab.artwork.models.height_maps import read_height_map

        return read_height_map(data, name, earth)
    if ending in SOLID_ENDINGS:
        from jigsaw_fab.artwork.models.solids import read_solid

        return read_solid(data, name)
    raise InputError(
        f"{name} is not a model. Give an STL, 3MF, OBJ or STEP file, or a height map as PNG or GeoTIFF.", field="model"
    )

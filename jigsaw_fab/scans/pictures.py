"""The pictures that `solve` and `replace` are given."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from jigsaw_fab.artwork.photos.color import to_srgb
from jigsaw_fab.artwork.photos.photo import PHOTO_SUFFIXES, decode_image, load_photo
from jigsaw_fab.artwork.photos.spaces import Space
from jigsaw_fab.errors import InputError
from jigsaw_fab.files import is_folder, read_file


@dataclass(frozen=True)
class Scan:
    path: Path
    name: str  # the file's own, unless another has it too

    def opened(self) -> Image.Image:
        return decode_image(read_file(self.path, "picture"), str(self.path))

    def pixels(self) -> NDArray[np.uint8]:
        """In sRGB, and read afresh each time, so that only one picture is ever in memory."""
        return np.asarray(load_photo(self.path).image)

    def recorded_pixels(self) -> NDArray[np.uint8]:
        """In the camera's own colours. Bringing a vivid mat into sRGB would clip away the edges on it."""
        image = self.opened()
        if image.mode == "RGB":
            image.info.pop("icc_profile", None)
        return np.asarray(to_srgb(image, Space()).image)


def list_scans(images: str | Path | Sequence[str | Path]) -> list[Scan]:
    named = [images] if isinstance(images, str | Path) else images
    paths = [path for name in named for path in _pictures(Path(name))]
    if not paths:
        raise InputError("Name at least one picture of the pieces.")
    seen: dict[bytes, Path] = {}
    for path in paths:
        data = read_file(path, "picture")
        digest = hashlib.sha256(data).digest()
        if data and digest in seen:
            raise InputError(f"{seen[digest]} and {path} are the same picture. Each piece must be shown once.")
        seen[digest] = path
    uses = Counter(path.name for path in paths)
    return [Scan(path, path.name if uses[path.name] == 1 else path.as_posix()) for path in paths]


def in_words(scans: Sequence[Scan]) -> str:
    return str(scans[0].path) if len(scans) == 1 else f"the {len(scans)} pictures"


def _pictures(path: Path) -> list[Path]:
    if not is_folder(path):
        return [path]
    # A Mac leaves a hidden companion beside each file on a memory card.
    found = sorted(file for file in path.glob("[!.]*") if file.suffix.lower() in PHOTO_SUFFIXES)
    if not found:
        raise InputError(f"The folder {path} holds no pictures. Use JPEG, PNG, WebP, AVIF, HEIC or TIFF.")
    return found

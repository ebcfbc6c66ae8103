"""Print how many eyes and mouths a picture in filament keeps. It needs the folder `faces` of `JIGSAW_FAB_SAMPLES`."""

import json
import os
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PIL import Image

from jigsaw_fab.artwork.photos.picture import Picture
from jigsaw_fab.fabricate.solids.color_map import ColorMap
from jigsaw_fab.geometry.curve import Floats

WIDTH, NOZZLE = 200, 0.4  # mm
DARKER = 12  # grey levels by which a feature must differ from the cheeks
SHARE = 15  # percent of a feature that must be that dark
MARGIN = 0.1  # of the distance between the eyes: it takes in the lashes


def features_kept(photo: Path, faces: list[dict[str, list[list[float]]]], colors: int) -> Iterator[bool]:
    image = Image.open(photo).convert("RGB")
    size = (WIDTH, WIDTH * image.height / image.width)
    printed = ColorMap.of(Picture(image, size, (0.5, 0.5)), colors, NOZZLE).as_picture(size).image
    grey, scale = np.asarray(printed.convert("L")), printed.width / image.width
    for face in faces:
        *eyes, mouth = features = [np.array(points) * scale for points in (*face["eyes"], face["mouth"])]
        margin = MARGIN * float(np.linalg.norm(eyes[0].mean(axis=0) - eyes[1].mean(axis=0)))
        cheeks = [(eye.mean(axis=0) + mouth.mean(axis=0))[None] / 2 for eye in eyes]
        skin = max(np.median(around(grey, cheek, 2 * margin)) for cheek in cheeks)
        yield from (np.percentile(around(grey, each, margin), SHARE) < skin - DARKER for each in features)


def around(pixels: Floats, points: Floats, margin: float) -> Floats:
    (left, top), (right, bottom) = (points.min(axis=0) - margin).astype(int), (points.max(axis=0) + margin).astype(int)
    return pixels[max(top, 0) : bottom + 1, max(left, 0) : right + 1]


def main() -> None:
    folder = Path(os.environ["JIGSAW_FAB_SAMPLES"], "faces")
    truth = json.loads((folder / "truth.json").read_bytes())
    for colors in (4, 5):
        kept = [each for name, faces in truth.items() for each in features_kept(folder / name, faces, colors)]
        print(f"{colors} filaments keep {sum(kept)} of {len(kept)} eyes and mouths.")


if __name__ == "__main__":
    main()

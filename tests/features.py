"""Which eyes and mouths a picture in filament keeps."""

import numpy as np
from PIL import Image

from jigsaw_fab.artwork.photos.picture import Picture
from jigsaw_fab.fabricate.filaments.choice import in_filament
from jigsaw_fab.machines.profile_files import load_profile

WIDTH = 200  # mm
DARKER = 12  # grey levels by which a feature must differ from the cheeks
SHARE = 15  # percent of a feature that must be that dark
MARGIN = 0.1  # of the distance between the eyes: it takes in the lashes


def features_kept(photo, faces, colors, method):
    image = Image.open(photo).convert("RGB")
    size = (WIDTH, WIDTH * image.height / image.width)
    picture, profile = Picture(image, size, (0.5, 0.5)), load_profile("fdm").model_copy(update={"color_method": method})
    printed = in_filament(picture, colors, profile)[0].look(picture).image
    grey, scale = np.asarray(printed.convert("L")), printed.width / image.width
    for face in faces:
        *eyes, mouth = features = [np.array(points) * scale for points in (*face["eyes"], face["mouth"])]
        margin = MARGIN * float(np.linalg.norm(eyes[0].mean(axis=0) - eyes[1].mean(axis=0)))
        cheeks = [(eye.mean(axis=0) + mouth.mean(axis=0))[None] / 2 for eye in eyes]
        skin = max(np.median(around(grey, cheek, 2 * margin)) for cheek in cheeks)
        yield from (np.percentile(around(grey, each, margin), SHARE) < skin - DARKER for each in features)


def around(pixels, points, margin):
    (left, top), (right, bottom) = (points.min(axis=0) - margin).astype(int), (points.max(axis=0) + margin).astype(int)
    return pixels[max(top, 0) : bottom + 1, max(left, 0) : right + 1]

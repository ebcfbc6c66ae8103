"""Fit the three linear probes that find a pet, its eyes and its nose: `python training/fit_pets.py FOLDER`.

The folder has twelve photos of the Oxford-IIIT Pet data set (Parkhi, Vedaldi, Zisserman and Jawahar; CC BY-SA 4.0),
each with its authors' mask as a PNG of the same name. The eyes and the noses below are model-labelled.
"""

import json
import sys
from pathlib import Path

import numpy as np
import scipy
from PIL import Image, ImageOps

from jigsaw_fab.artwork.photos.pets import PROBES
from jigsaw_fab.pretrained.features import features_of

# Two eyes and then the nose, in pixels.
POINTS = {
    "Abyssinian_1": (360 + 121j, 391 + 121j, 375 + 143j),
    "Bengal_185": (119 + 158j, 183 + 158j, 153 + 205j),
    "British_Shorthair_102": (258 + 89j, 219 + 87j, 219 + 115j),
    "British_Shorthair_103": (144 + 193j, 175 + 191j, 163 + 211j),
    "British_Shorthair_104": (124 + 180j, 201 + 174j, 150 + 223j),
    "British_Shorthair_106": (251 + 147j, 314 + 161j, 275 + 191j),
    "British_Shorthair_107": (249 + 81j, 289 + 81j, 266 + 102j),
    "British_Shorthair_108": (118 + 110j, 162 + 119j, 128 + 146j),
    "american_bulldog_136": (86 + 231j, 153 + 229j, 109 + 282j),
    "great_pyrenees_174": (221 + 86j, 267 + 80j, 251 + 117j),
    "great_pyrenees_178": (125 + 105j, 165 + 107j, 143 + 139j),
    "great_pyrenees_179": (210 + 112j, 252 + 126j, 215 + 150j),
}
# Patches; and spans of the eyes that are shown round the face, if not all. So a pet may be near or far.
VIEWS = ((1200, None), (500, None), (900, 7), (900, 3.5))
ON, OFF = 0.11, 0.3  # spans from an eye or a nose, within which a patch is of it, and beyond which it is not
ON_PATCHES, OFF_PATCHES = 0.72, 1.4  # the same at least
RARE = 10  # the weight of a patch that is of one
SHRINKAGE = {"eye": 0.01, "nose": 0.01, "pet": 0.1}


def examples(photo: Path, view: int) -> tuple[np.ndarray, dict[str, tuple[np.ndarray, np.ndarray]]]:
    """The patches; and for each probe, their targets and weights. Every other view is a mirror image."""
    image, mask, points = (
        Image.open(photo).convert("RGB"),
        Image.open(photo.with_suffix(".png")).convert("L"),
        np.array(POINTS[photo.stem]),
    )
    (count, spans), span = VIEWS[view], abs(points[1] - points[0])
    if spans:
        low, high = points.mean() - spans * span * (0.5 + 0.5j), points.mean() + spans * span * (0.5 + 0.5j)
        box = tuple(
            map(round, (max(low.real, 0), max(low.imag, 0), min(high.real, image.width), min(high.imag, image.height)))
        )
        image, mask, points = image.crop(box), mask.crop(box), points - complex(*box[:2])
    if view % 2:
        image, mask, points = ImageOps.mirror(image), ImageOps.mirror(mask), image.width - points.conj()
    patches = features_of(image, count).patches
    (rows, columns, _), patch = patches.shape, image.width / patches.shape[1]
    middles = ((np.arange(columns) + 0.5) * patch + 1j * (np.arange(rows)[:, None] + 0.5) * image.height / rows).ravel()
    targets = {
        "pet": (np.asarray(mask.resize((columns, rows), Image.Resampling.BOX)).ravel() / 255, np.ones(len(middles)))
    }
    for name, own in (("eye", points[:2]), ("nose", points[2:])):
        away = abs(middles[:, None] - own).min(axis=1)
        is_on = away < max(ON * span, ON_PATCHES * patch)
        targets[name] = is_on, np.where(is_on, RARE, away > max(OFF * span, OFF_PATCHES * patch))
    return patches.reshape(len(middles), -1), targets


def fitted(patches: np.ndarray, targets: np.ndarray, weights: np.ndarray, shrinkage: float) -> np.ndarray:
    """By logistic regression. The last number is the bias."""

    def loss(probe: np.ndarray) -> tuple[float, np.ndarray]:
        odds = patches @ probe[:-1].astype(np.float32) + probe[-1]
        misses = weights * (scipy.special.expit(odds) - targets) / len(odds)
        value = np.mean(weights * (np.logaddexp(0, odds) - targets * odds)) + shrinkage / 2 * probe[:-1] @ probe[:-1]
        return value, np.append(misses.astype(np.float32) @ patches + shrinkage * probe[:-1], misses.sum())

    return scipy.optimize.minimize(loss, np.zeros(patches.shape[1] + 1), jac=True, method="L-BFGS-B").x


def main(folder: Path) -> None:
    seen = [examples(folder / f"{name}.jpg", view) for name in POINTS for view in range(len(VIEWS))]
    patches = np.concatenate([each for each, _ in seen])
    probes = {
        name: fitted(patches, *np.concatenate([targets[name] for _, targets in seen], axis=1), shrinkage)
        .round(5)
        .tolist()
        for name, shrinkage in SHRINKAGE.items()
    }
    PROBES.write_text(json.dumps(probes, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]))

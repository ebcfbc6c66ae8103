"""What each small patch of a picture shows, by DINOv2 in its small size (Oquab and others; Apache licence)."""

import math
from functools import cache
from typing import NamedTuple

import cv2
import numpy as np
from PIL import Image

from jigsaw_fab.messages import option_ref, typed_or_shown
from jigsaw_fab.pretrained.layers import Layer, Tensor, attention, gelu, normalised
from jigsaw_fab.pretrained.models import Model

FEATURES = Model(
    repository="facebook/dinov2-small",
    revision="ed25f3a31f01632728cabb09d1542f84ab7b0056",
    file="model.safetensors",
    saved_as="dinov2-small.safetensors",
    sha256="ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1",
    purpose="Finding pets",
    otherwise=typed_or_shown(
        f"Or name each place with {option_ref('spare', 'X,Y,SIZE')}, which needs no file.",
        "Or mark each eye with the Keep whole tool.",
    ),
    field="spare",
)
PATCH = 14  # pixels
_BLOCKS, _HEADS = 12, 6


class Features(NamedTuple):
    """Each is a grid over the picture."""

    patches: Tensor  # with a vector for each
    notice: Tensor  # how much the model attends to each, in judging the whole


def features_of(image: Image.Image, patches: int) -> Features:
    """With about that many patches, whatever its shape. The time grows with their number."""
    across = math.sqrt(patches * image.width / image.height)
    columns, rows = (min(max(round(side), 2), patches // 2) for side in (across, patches / across))
    small = image.convert("RGB").resize((PATCH * columns, PATCH * rows), Image.Resampling.BICUBIC, reducing_gap=2)
    pixels = normalised(np.asarray(small)).reshape(rows, PATCH, columns, PATCH, 3).transpose(0, 2, 4, 1, 3)
    model = _model()
    embeddings, [places] = model["embeddings"], model.tensor("embeddings.position_embeddings")
    trained = places[1:].reshape(*[math.isqrt(len(places))] * 2, -1)
    # OpenCV resizes only so many channels at once.
    stretched = [cv2.resize(some, (columns, rows), interpolation=cv2.INTER_CUBIC) for some in np.dsplit(trained, 6)]
    grid = embeddings["patch_embeddings.projection"].linear(pixels.reshape(rows, columns, -1)) + np.dstack(stretched)
    x = np.concatenate([embeddings.tensor("cls_token")[0] + places[:1], grid.reshape(rows * columns, -1)])[None]
    for number in range(_BLOCKS):
        block = model["encoder.layer"][number]
        y = block["norm1"].norm(x)
        query, key, value = (block["attention.attention"][role].linear(y) for role in ("query", "key", "value"))
        y = block["attention.output.dense"].linear(attention(query, key, value, _HEADS))
        x += block.tensor("layer_scale1.lambda1") * y
        y = block["mlp.fc2"].linear(gelu(block["mlp.fc1"].linear(block["norm2"].norm(x))))
        x += block.tensor("layer_scale2.lambda1") * y
    heed = (query[0, 0] * key[0, 1:]).reshape(rows, columns, _HEADS, -1).sum(axis=-1) / math.sqrt(x.shape[-1] / _HEADS)
    heed = np.exp(heed - heed.max(axis=(0, 1)))
    notice = (heed / heed.sum(axis=(0, 1))).mean(axis=-1)
    return Features(model["layernorm"].norm(x)[0, 1:].reshape(rows, columns, -1), notice)


@cache
def _model() -> Layer:
    from safetensors.numpy import load_file

    return Layer(load_file(FEATURES.path()))

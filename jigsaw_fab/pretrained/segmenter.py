"""What lies at a point of a picture, by Segment Anything 2.1 in its tiny size (Ravi and others; Apache licence)."""

from collections.abc import Sequence
from functools import cache

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from jigsaw_fab.pretrained.layers import Layer, Tensor, attention, gelu, normalised
from jigsaw_fab.pretrained.models import Model

SEGMENTER = Model(
    repository="facebook/sam2.1-hiera-tiny",
    revision="de431c4043854a71d8101e17995dfe596bf101a5",
    file="model.safetensors",
    saved_as="sam2.1-hiera-tiny.safetensors",
    sha256="48c14467e5cf9e51870511feb72c89688e82dd74523142c0538b663e193ac2a7",
    purpose="No hole of one clear colour was found. Finding any other",
    otherwise="Or take the picture on plain paper of a strong colour, in even light.",
)
SIDE = 448  # pixels. It was trained at 1024, but this is a sixth of the work, and fills its windows exactly
WHOLE = 1  # among its answers
_STAGES = ((1, 8), (2, 4), (7, 14), (2, 7))  # the blocks of each, and the side of its windows
_UNWINDOWED = (5, 7, 9)  # blocks
_PATCH, _STRIDE, _HEAD = 7, 4, 96  # pixels; and channels to a head
_INSIDE = 1  # the label of such a point
_DECODER_HEADS, _MASKS = 8, 4


class Segmenter:
    """Looking at the picture takes most of the time, and each question after that takes little."""

    def __init__(self, image: Tensor, side: int = SIDE) -> None:
        """The side is a multiple of the usual one."""
        model, self._size = _model(), complex(image.shape[1], image.shape[0])
        way = cv2.INTER_AREA if min(image.shape[:2]) > side else cv2.INTER_CUBIC
        square = normalised(cv2.resize(image, (side, side), interpolation=way))
        stages, neck = _stages(model["vision_encoder.backbone"], square), model["vision_encoder.neck.convs"]
        fine, middle, coarse, top = (neck[len(stages) - 1 - at].linear(stage) for at, stage in enumerate(stages))
        coarse += top.repeat(2, axis=0).repeat(2, axis=1) + model.tensor("no_memory_embedding")
        self._image = (coarse + model["prompt_encoder.no_mask_embed"].tensor()).reshape(1, -1, coarse.shape[-1])
        self._details = model["mask_decoder.conv_s1"].linear(middle), model["mask_decoder.conv_s0"].linear(fine)
        along = (np.arange(len(coarse)) + 0.5) / len(coarse)
        self._places = _encoded((along + 1j * along[:, None]).ravel())[None]

    def segments(self, inside: Sequence[complex]) -> list[Tensor]:
        """For points in pixels: its best single answer, and then the whole, a small part and a larger one.

        Each is the logarithm of the odds of belonging, on a grid over the picture.
        """
        prompts, decoder = _model()["prompt_encoder"], _model()["mask_decoder"]
        points = np.array(inside) + (0.5 + 0.5j)
        asked = _encoded(points.real / self._size.real + 1j * points.imag / self._size.imag)
        asked += prompts["point_embed"].tensor()[_INSIDE]
        own = (decoder[name].tensor() for name in ("obj_score_token", "iou_token", "mask_tokens"))
        tokens = np.concatenate([*own, asked, prompts["not_a_point_embed"].tensor()])[None]
        [tokens], [image] = _exchanged(decoder["transformer"], tokens, self._image, self._places)
        image = image.reshape(len(self._details[0]) // 2, -1, image.shape[-1])
        image = gelu(decoder["upscale_layer_norm"].norm(_doubled(decoder["upscale_conv1"], image) + self._details[0]))
        image = gelu(_doubled(decoder["upscale_conv2"], image) + self._details[1])
        mixes = (_perceptron(decoder["output_hypernetworks_mlps"][at], tokens[2 + at]) for at in range(_MASKS))
        return [image @ mix for mix in mixes]


@cache
def _model() -> Layer:
    from safetensors.numpy import load_file

    return Layer(load_file(SEGMENTER.path()))


def _stages(backbone: Layer, image: Tensor) -> list[Tensor]:
    """The features after each stage of the Hiera encoder, each half as fine as the last."""
    padded = np.pad(image, ((_PATCH // 2,) * 2, (_PATCH // 2,) * 2, (0, 0)))
    patches = sliding_window_view(padded, (_PATCH, _PATCH), axis=(0, 1))[::_STRIDE, ::_STRIDE]
    x = backbone["patch_embed.projection"].linear(patches.reshape(*patches.shape[:2], -1))
    broad, tile = (backbone.tensor(name)[0].transpose(1, 2, 0) for name in ("pos_embed", "pos_embed_window"))
    tiled = np.tile(tile, (len(x) // len(tile), len(x) // len(tile), 1))
    x += cv2.resize(broad, x.shape[:2], interpolation=cv2.INTER_CUBIC) + tiled
    stages, number, window = list[Tensor](), 0, _STAGES[0][1]
    for count, own_window in _STAGES:
        for nth in range(count):
            halves = bool(stages) and nth == 0
            x = _block(backbone["blocks"][number], x, len(x) if number in _UNWINDOWED else window, halves)
            number, window = number + 1, own_window  # a stage's first block still has the last one's window
        stages.append(x)
    return stages


def _block(block: Layer, x: Tensor, window: int, halves: bool) -> Tensor:
    y, count = block["layer_norm1"].norm(x), len(x) // window
    x = _pooled(block["proj"].linear(y)) if halves else x
    windows = y.reshape(count, window, count, window, -1).swapaxes(1, 2).reshape(count**2, window, window, -1)
    query, key, value = np.split(block["attn.qkv"].linear(windows), 3, axis=-1)
    query = _pooled(query) if halves else query
    q, k, v = (each.reshape(count**2, -1, x.shape[-1]) for each in (query, key, value))
    y = attention(q, k, v, x.shape[-1] // _HEAD)
    x = x + block["attn.proj"].linear(y).reshape(count, count, *query.shape[1:]).swapaxes(1, 2).reshape(x.shape)
    return x + block["mlp.proj_out"].linear(gelu(block["mlp.proj_in"].linear(block["layer_norm2"].norm(x))))


def _pooled(x: Tensor) -> Tensor:
    rows = np.maximum(x[..., ::2, :, :], x[..., 1::2, :, :])
    return np.maximum(rows[..., ::2, :], rows[..., 1::2, :])


def _encoded(places: Tensor) -> Tensor:
    """From shares of the picture's width and height."""
    waves = _model()["shared_image_embedding"].tensor("positional_embedding")
    phases = 2 * np.pi * (2 * np.stack([places.real, places.imag], axis=1) - 1) @ waves
    return np.concatenate([np.sin(phases), np.cos(phases)], axis=1).astype(np.float32)


def _exchanged(transformer: Layer, asked: Tensor, image: Tensor, places: Tensor) -> tuple[Tensor, Tensor]:
    """The tokens and the image, once each has attended to the other."""

    def attended(layer: Layer, *inputs: Tensor) -> Tensor:
        query, key, value = (layer[f"{role}_proj"].linear(x) for role, x in zip("qkv", inputs, strict=True))
        return layer["o_proj"].linear(attention(query, key, value, _DECODER_HEADS))

    x = asked
    for number in range(2):
        layer, placed = transformer["layers"][number], x + number * asked
        x = layer["layer_norm1"].norm(number * x + attended(layer["self_attn"], placed, placed, x))
        x = x + attended(layer["cross_attn_token_to_image"], x + asked, image + places, image)
        x = layer["layer_norm2"].norm(x)
        x = layer["layer_norm3"].norm(x + layer["mlp.proj_out"].linear(layer["mlp.proj_in"].linear(x).clip(0)))
        image = image + attended(layer["cross_attn_image_to_token"], image + places, x + asked, x)
        image = layer["layer_norm4"].norm(image)
    x = x + attended(transformer["final_attn_token_to_image"], x + asked, image + places, image)
    return transformer["layer_norm_final_attn"].norm(x), image


def _doubled(layer: Layer, x: Tensor) -> Tensor:
    """A transposed convolution of two by two."""
    weight = layer.tensor()
    y = (x @ weight.reshape(len(weight), -1)).reshape(*x.shape[:2], *weight.shape[1:])
    return y.transpose(0, 3, 1, 4, 2).reshape(2 * len(x), 2 * len(x), -1) + layer.tensor("bias")


def _perceptron(layer: Layer, x: Tensor) -> Tensor:
    return layer["proj_out"].linear(layer["layers.0"].linear(layer["proj_in"].linear(x).clip(0)).clip(0))

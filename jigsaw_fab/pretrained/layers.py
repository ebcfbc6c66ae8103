"""The layers of a transformer, for inference. Channels come last, and weights go by their names in the model's file."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Tensor = NDArray[Any]

_MEAN, _SPREAD = np.array([(123.675, 116.28, 103.53), (58.395, 57.12, 57.375)], np.float32)  # of ImageNet's levels
_EPSILON = 1e-6
_GELU_SLOPE, _GELU_CUBE = 0.7978845608, 0.044715  # of its usual approximation by tanh


@dataclass(frozen=True)
class Layer:
    """Any part of a model. Indexing gives a part of that."""

    weights: dict[str, Tensor]
    prefix: str = ""

    def __getitem__(self, name: str | int) -> "Layer":
        return Layer(self.weights, f"{self.prefix}{name}.")

    def tensor(self, name: str = "weight") -> Tensor:
        return self.weights[self.prefix + name]

    def linear(self, x: Tensor) -> Tensor:
        """Also a convolution, of inputs that have been gathered in the order of its weights."""
        weight = self.tensor().reshape(len(self.tensor()), -1)
        y = x.reshape(-1, x.shape[-1]) @ weight.T
        y += self.tensor("bias")
        return y.reshape(*x.shape[:-1], -1)

    def norm(self, x: Tensor) -> Tensor:
        y = x - x.mean(axis=-1, keepdims=True)
        y /= np.sqrt(np.einsum("...c,...c", y, y) / x.shape[-1] + _EPSILON)[..., None]
        y *= self.tensor()
        y += self.tensor("bias")
        return y


def normalised(image: Tensor) -> Tensor:
    """An RGB picture as an input."""
    return (image - _MEAN) / _SPREAD


def gelu(x: Tensor) -> Tensor:
    y = x * x
    y *= _GELU_SLOPE * _GELU_CUBE
    y += _GELU_SLOPE
    y *= x
    np.tanh(y, out=y)
    y += 1
    y *= x
    y /= 2
    return y


def attention(query: Tensor, key: Tensor, value: Tensor, heads: int) -> Tensor:
    """Each is (batch, tokens, channels)."""
    q, k, v = (each.reshape(*each.shape[:2], heads, -1).swapaxes(1, 2) for each in (query, key, value))
    shares = (q * q.shape[-1] ** -0.5) @ k.swapaxes(2, 3)
    shares -= shares.max(axis=-1, keepdims=True)
    np.exp(shares, out=shares)
    return ((shares @ v) / shares.sum(axis=-1, keepdims=True)).swapaxes(1, 2).reshape(query.shape)

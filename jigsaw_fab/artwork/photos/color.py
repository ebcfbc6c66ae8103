"""Bringing any photo's pixels to 8-bit sRGB on white, and from there to a print shop's CMYK."""

import io
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageChops, ImageCms, ImageFilter

from jigsaw_fab.artwork.photos.spaces import Space
from jigsaw_fab.errors import InputError
from jigsaw_fab.files import read_file

# How solid inks and their overprints look on coated paper, in sRGB, indexed [yellow][magenta][cyan].
_INKS = np.array(
    [
        [[(255, 255, 255), (0, 174, 239)], [(236, 0, 140), (46, 49, 146)]],
        [[(255, 242, 0), (0, 166, 81)], [(237, 28, 36), (54, 54, 57)]],
    ]
)
_BLACK_INK = (35, 31, 32)
_DEEP_WHITE = 2**16 - 1  # of whole-number grey, which files hold in 16 bits

_LARGEST_PROFILE = 50_000_000  # bytes; a real one has a few million

_PROBED_LEVELS = np.arange(0, 256, 15, dtype=np.uint8)


class Converted(NamedTuple):
    image: Image.Image
    notice: str | None  # of what had to be assumed
    alpha: Image.Image | None


def to_srgb(image: Image.Image, space: Space | None) -> Converted:
    """The picture as it is meant to look. The space, None if it is unknown, counts where there is no ICC profile."""
    embedded = image.info.get("icc_profile")
    if image.mode.startswith(("I", "F")):
        image = _to_eight_bits(image)
    alpha = None
    if image.has_transparency_data:
        grey = image.mode in ("1", "L", "LA")
        image = image.convert("LA" if grey else "RGBA")
        image, alpha = image.convert("L" if grey else "RGB"), image.getchannel("A")
    elif image.mode not in ("L", "RGB", "CMYK"):
        image = image.convert("RGB")

    notice = None
    if embedded:
        try:
            image = _through_profile(image, embedded)
        except (OSError, ImageCms.PyCMSError):
            notice = "The photo's colour profile is unusable, so its colours are taken as sRGB."
    elif space is None:
        notice = "The photo's colour space is not known, so its colours are taken as sRGB and may print dull."
    elif space != Space() and image.mode != "CMYK":
        image = space.to_srgb(image.convert("RGB"))
        if space.is_hdr:
            notice = "The photo is HDR, which paper cannot show, so its highlights are dimmed. Look at the preview."
    if image.mode == "CMYK":
        image = _as_printed(image)
        notice = "The photo is CMYK with no usable profile, so its colours are those of inks on coated paper."
    if image.mode != "RGB":
        image = image.convert("RGB")
    if alpha:
        image = Image.composite(image, Image.new("RGB", image.size, "white"), alpha)
    image.info = {}
    return Converted(image, notice, alpha if alpha and alpha.getextrema() != (255, 255) else None)


def _through_profile(image: Image.Image, embedded: bytes) -> Image.Image:
    source = ImageCms.ImageCmsProfile(io.BytesIO(embedded))
    if image.mode == "L" and source.profile.xcolor_space.strip() == "RGB":
        image = image.convert("RGB")
    transform = ImageCms.buildTransform(source, ImageCms.createProfile("sRGB"), image.mode, "RGB")
    if image.mode == "RGB":  # most profiles are a maker's own copy of sRGB, and converting takes as long as decoding
        colors = np.stack(np.meshgrid(*[_PROBED_LEVELS] * 3), axis=-1).reshape(1, -1, 3)
        if np.abs(np.asarray(transform.apply(Image.fromarray(colors)), int) - colors).max() <= 1:
            return image
    return transform.apply(image)


def _to_eight_bits(image: Image.Image) -> Image.Image:
    """Pillow's own conversion clips deep grey to white."""
    values = np.asarray(image)
    white = 1 if image.mode == "F" else _DEEP_WHITE
    grey = Image.fromarray(np.clip(values * np.float32(255 / white) + 0.5, 0, 255).astype(np.uint8))
    if "transparency" in image.info:
        grey.putalpha(Image.fromarray(values != image.info["transparency"]).convert("L"))
    return grey


def _as_printed(image: Image.Image) -> Image.Image:
    """Blend between the inks' overprints. Subtracting CMYK from white gives colours that no press makes."""
    *inks, black = image.split()
    colored = Image.merge("RGB", inks).filter(ImageFilter.Color3DLUT(2, (_INKS / 255).ravel().tolist()))
    shade = Image.composite(Image.new("RGB", image.size, _BLACK_INK), Image.new("RGB", image.size, "white"), black)
    return ImageChops.multiply(colored, shade)


@dataclass(frozen=True)
class Press:
    data: bytes
    name: str
    transform: ImageCms.ImageCmsTransform

    def separate(self, image: Image.Image) -> Image.Image:
        return self.transform.apply(image)


def load_press(path: Path, data: bytes | None = None) -> Press:
    """The file is read unless its data is at hand."""
    data = data or read_file(path, "colour profile", _LARGEST_PROFILE)
    try:
        profile = ImageCms.ImageCmsProfile(io.BytesIO(data))
        # Relative colorimetric leaves white paper free of ink.
        transform = ImageCms.buildTransform(
            ImageCms.createProfile("sRGB"),
            profile,
            "RGB",
            "CMYK",
            ImageCms.Intent.RELATIVE_COLORIMETRIC,
            ImageCms.Flags.BLACKPOINTCOMPENSATION,
        )
    except (OSError, ImageCms.PyCMSError) as error:
        raise InputError(f"{path} is not a CMYK output profile. Ask the print shop for its .icc file.") from error
    return Press(data, ImageCms.getProfileDescription(profile).strip(), transform)

import numpy as np
import pytest
from PIL import Image, ImageFilter

from jigsaw_fab.artwork.photos.resampling import resampled

PAD = 200


@pytest.mark.parametrize("mode", ["L", "RGB"])
@pytest.mark.parametrize("repeats", [False, True])
@pytest.mark.parametrize("box", [(10.3, 7.7, 61.2, 40.4), (-150.5, -90.25, 240.75, 180), (0, 0, 90, 60)])
@pytest.mark.parametrize("size", [(333, 301), (47, 31)])
def test_it_agrees_with_pillow_on_a_padded_photo(mode, repeats, box, size):
    noise = np.random.default_rng(0).integers(0, 256, (60, 90, 3), np.uint8)
    photo = Image.fromarray(noise).filter(ImageFilter.BoxBlur(1)).convert(mode)
    widths = [(PAD, PAD), (PAD, PAD), (0, 0)][: 2 + (mode == "RGB")]
    padded = Image.fromarray(np.pad(photo, widths, "wrap" if repeats else "symmetric"))
    expected = padded.resize(size, Image.Resampling.BICUBIC, tuple(np.add(box, PAD)))
    found = resampled(photo, np.array(box), size, repeats=repeats)
    assert np.abs(np.asarray(found, int) - expected).max() <= 1


def test_a_hard_edge_overshoots_into_black_and_white_and_no_further():
    photo = Image.fromarray(np.repeat([[0, 255]], 8, axis=1).astype(np.uint8))
    [row] = np.asarray(resampled(photo, np.array([0, 0, 16, 1]), (160, 1), repeats=False), int)
    assert (row[0], row[-1]) == (0, 255)
    assert (np.diff(row) >= 0).all()

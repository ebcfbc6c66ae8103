import numpy as np
import pytest
import shapely
from PIL import Image, ImageDraw, ImageFilter

from jigsaw_fab import Design, Fabrication, JigsawError, make
from jigsaw_fab.geometry.polylines import to_polygon
from jigsaw_fab.storage.archive import load_puzzle

SIZE = 900, 700
BIRD = shapely.Point(400, 420).buffer(190) | shapely.Point(600, 230).buffer(120)  # in pixels
WANTED = Design(outline="subject", size=200, pieces=24, seed=1)


def on_paper(path):
    """Unevenly lit, with a soft shadow and the noise of a camera."""
    shape = Image.new("L", SIZE)
    ImageDraw.Draw(shape).polygon(BIRD.exterior.coords, 255)
    shadow = np.roll(np.asarray(shape.filter(ImageFilter.GaussianBlur(18))) / 255, (35, 30), (0, 1))
    light = (1 - 0.2 * np.linspace(0, 1, SIZE[0])) * (1 - 0.2 * shadow)
    pixels = np.where(np.asarray(shape)[..., None], (90, 140, 60), light[..., None] * (238, 232, 222))
    pixels += np.random.default_rng(0).normal(0, 3, pixels.shape)
    Image.fromarray(pixels.clip(0, 255).astype(np.uint8)).save(path, "JPEG")


def as_line_art(path):
    image = Image.new("RGB", SIZE, "white")
    ImageDraw.Draw(image).line(BIRD.buffer(-2).exterior.coords, "black", 4)
    image.save(path, "PNG")


@pytest.mark.parametrize("draw", [on_paper, as_line_art])
def test_the_puzzle_has_the_subjects_shape_in_register(tmp_path, draw):
    draw(tmp_path / "bird")
    make(tmp_path / "bird", WANTED, Fabrication(formats="svg"), out=tmp_path / "out")
    saved = load_puzzle(tmp_path / "out/puzzle.json")
    expected = saved.plan.picture(saved.picture.photo).on_plane(BIRD)
    outline = to_polygon(saved.tiling.outline)
    assert (outline ^ expected).area / expected.length < 0.4
    assert shapely.hausdorff_distance(outline, expected) < 3  # where the neck's cleft is rounded off


def test_a_blank_photo_is_refused_with_advice(tmp_path):
    Image.new("RGB", SIZE, "white").save(tmp_path / "blank.png")
    with pytest.raises(JigsawError, match=r"No subject[\s\S]*Point at it"):
        make(tmp_path / "blank.png", WANTED, out=tmp_path / "out")

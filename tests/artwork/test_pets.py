"""Pets' eyes and a photo's subject, on real photos that the probes were not fitted on."""

import json

import numpy as np
import pytest
import shapely
from PIL import Image

from jigsaw_fab import Design, Fabrication, JigsawError, Puzzle, export
from jigsaw_fab.artwork.photos import pets
from jigsaw_fab.artwork.trace import any_ground
from tests.artworks import overlap_with_mask

pytestmark = pytest.mark.usefixtures("all_models")


@pytest.mark.sweep(3)
@pytest.mark.parametrize("name", [f"perro{number}.jpg" for number in range(1, 10)])
def test_no_cut_goes_through_a_dogs_eye(samples, name):
    puzzle = Puzzle.create(samples / "pets" / name, Design(pieces=60, size=240, seed=1, spare="pets"))
    saved = puzzle._saved
    eyes = shapely.MultiPoint(json.loads((samples / "pets/truth.json").read_bytes())[name]["eyes"])
    cuts = shapely.union_all([piece.polygon.boundary for piece in puzzle.pieces])
    assert cuts.distance(saved.laid(saved.picture).on_plane(eyes)) > 2


@pytest.mark.sweep(2)
@pytest.mark.parametrize(
    ("name", "outline"),
    [
        ("pets/n02099601_304", "subject"),
        ("pets/n02092339_748", "subject"),
        ("subjects/banana1", "subject"),
        ("subjects/sheep", "subject@55%,52%"),
    ],
)
def test_the_subject_is_cut_out_of_any_background_and_kept(samples, tmp_path, monkeypatch, name, outline):
    puzzle = Puzzle.create(samples / f"{name}.jpg", Design(pieces=24, size=300, seed=1, outline=outline, spare="pets"))
    assert overlap_with_mask(puzzle._saved, samples / f"{name}.png") > 0.85
    monkeypatch.setattr(pets, "find_pets", None)
    monkeypatch.setattr(any_ground, "Segmenter", None)
    assert export(puzzle.save(tmp_path / "pet.jigsaw"), Fabrication(formats="svg"), out=tmp_path / "out").pieces == len(
        puzzle.pieces
    )


def test_a_point_on_the_background_is_refused(tmp_path):
    Image.fromarray(np.random.default_rng(0).integers(120, 130, (300, 400, 3), np.uint8)).save(tmp_path / "wall.png")
    with pytest.raises(JigsawError, match="on the background"):
        Puzzle.create(tmp_path / "wall.png", Design(outline="subject@50%,50%"))

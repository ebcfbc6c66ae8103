"""Make the pictures in the design guides. Run it as `python examples/draw_gallery.py`."""

import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from PIL import Image, ImageOps

from jigsaw_fab import Design, Fabrication, make

ROOT = Path(__file__).parents[1]
PHOTO = ROOT / "examples/balloons.jpg"
FIGURES = ROOT / "jigsaw_fab/artwork/figures"
IMAGES = ROOT / "docs/images"
CELL, GUTTER = (620, 470), 12  # pixels
GALLERY = (
    (PHOTO, Design(pieces=54, size=210, corner_radius=8)),
    (PHOTO, Design(pieces=60, size=240, layout="voronoi", lock="organic", edge="wavy")),
    (PHOTO, Design(pieces=60, size=200, layout="rings", focus=(0.3, 0.5))),
    (PHOTO, Design(pieces=40, size=180, layout="hex", edge="infinite")),
    (None, Design(depth=4, size=400, layout="sierpinski")),
    (PHOTO, Design(pieces=50, size=210, outline="heart", lock="heart")),
    (None, Design(pieces=60, size=260, outline="ellipse", layout="hex", lock="coral", edge="disguised")),
    (None, Design(pieces=60, size=280, layout="voronoi", outline=FIGURES / "animals/cat.svg")),
    (PHOTO, Design(pieces=60, size=280, layout="hex", outline=FIGURES / "garden/butterfly.svg")),
    (None, Design(pieces=110, size=300, whimsies=["horse@,,130", "animals:5"], edge="disguised")),
    (None, Design(pieces=110, size=320, layout="voronoi", lock="spiral", whimsies="sea:7")),
    (None, Design(pieces=80, size=240, layout="voronoi", lock="wild", whimsies=["text:ROSA", "heart"])),
)
GROWN = tuple(
    (None, Design(pieces=30, size="150x112", layout=layout, lock=lock))
    for layout, lock in (("voronoi", "organic"), ("voronoi", "coral"), ("grid", "spiral"))
)
FOLLOWING = Design(pieces=150, size=360, layout="voronoi", follow_picture=True)


def preview(photo: Path | None, design: Design) -> Image.Image:
    with tempfile.TemporaryDirectory() as folder:
        make(photo, replace(design, seed=1), Fabrication(formats="svg"), out=folder)
        return Image.open(Path(folder, "preview.png")).convert("RGB")


def sheet(entries: Sequence[tuple[Path | None, Design]]) -> Image.Image:
    """Three to a row."""
    image = Image.new("RGB", (3 * CELL[0], len(entries) // 3 * CELL[1]), "white")
    for index, entry in enumerate(entries):
        size = CELL[0] - 2 * GUTTER, CELL[1] - 2 * GUTTER
        cell = ImageOps.pad(preview(*entry), size, Image.Resampling.LANCZOS, "white")
        image.paste(cell, (index % 3 * CELL[0] + GUTTER, index // 3 * CELL[1] + GUTTER))
    return image


def main() -> None:
    followed = ImageOps.contain(preview(PHOTO, FOLLOWING), (1400, 1400), Image.Resampling.LANCZOS)
    followed.save(IMAGES / "followed.jpg", quality=82)
    sheet(GALLERY).save(IMAGES / "gallery.jpg", quality=82)
    sheet(GROWN).save(IMAGES / "grown.jpg", quality=82)


if __name__ == "__main__":
    main()

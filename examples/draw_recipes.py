"""Make the recipes' pictures by running their commands. Run it as `python examples/draw_recipes.py [NAME…]`."""

import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

import pypdfium2
from PIL import Image, ImageOps

from jigsaw_fab.editor.cards import CARDS

ROOT = Path(__file__).parents[1]
IMAGES = ROOT / "docs/images"
EDITOR_CARDS = ROOT / "jigsaw_fab/editor/static/cards"
CARD, HEADLINE, EDITOR_CARD = (840, 630), (1400, 1050), (520, 390)  # pixels
CARD_NAMES = {"portrait": "photo", "lithophane": "printed", "terrain": "model"}  # where a recipe has another
ROW_HEIGHT, GUTTER = 460, 16  # pixels
PORTRAIT = "jigsaw-fab make examples/portrait.jpg --pieces 48 --size 200 --spare faces --seed 1"
BALLOONS = "jigsaw-fab make examples/balloons.jpg --pieces 48 --size 200 --seed 1"


def run(command: str, folder: Path) -> Path:
    """Gives the folder that it wrote."""
    words = shlex.split(command)
    subprocess.run([sys.executable, "-m", "jigsaw_fab", *words[1:]], cwd=folder, check=True, capture_output=True)
    return folder / words[words.index("--out") + 1]


def row(images: Sequence[Image.Image]) -> Image.Image:
    scaled = [ImageOps.contain(image.convert("RGB"), (9999, ROW_HEIGHT), Image.Resampling.LANCZOS) for image in images]
    framed = [ImageOps.expand(ImageOps.expand(image, 1, "silver"), GUTTER // 2, "white") for image in scaled]
    whole, left = Image.new("RGB", (sum(image.width for image in framed), framed[0].height)), 0
    for image in framed:
        whole.paste(image, (left, 0))
        left += image.width
    return whole


def picture_of(out: Path) -> Image.Image:
    """What shows that recipe best."""
    if out.name in ("gift", "magnets"):
        shown = pypdfium2.PdfDocument(out / "proof.pdf")[1].get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE])
        return list(shown)[-1].get_bitmap().to_pil()
    if out.name == "favours":
        sheet = Image.open(next(out.glob("*/sheet-1-photo.png")))
        return sheet.crop((0, 0, round(0.6 * sheet.width), round(0.68 * sheet.height)))
    return Image.open(out / ("in-place.png" if out.name == "lost-piece" else "preview.png"))


def draw_recipes(folder: Path) -> None:
    for command in re.findall(r"```sh\n(.*)\n```", (ROOT / "docs/recipes.md").read_text(encoding="utf-8")):
        if sys.argv[1:] and Path(command.split()[-1]).name not in sys.argv[1:]:
            continue
        out = run(command, folder)
        image = picture_of(out).convert("RGB")
        small = ImageOps.pad(image, EDITOR_CARD, Image.Resampling.LANCZOS, color="white")
        if (card := CARD_NAMES.get(out.name, out.name)) in CARDS:
            small.save(EDITOR_CARDS / f"{card}.jpg", quality=80)
        # The README's cards are all of one size, so that its table is even.
        is_headline = out.name == "heirloom"
        image = ImageOps.contain(image, HEADLINE) if is_headline else ImageOps.pad(image, CARD, color="white")
        image.save(IMAGES / f"{out.name}.jpg", quality=82)


def draw_ways(folder: Path) -> None:
    burnt = run(f"{PORTRAIT} --picture engrave --profile laser --out burnt", folder) / "preview.png"
    colors = run(f"{BALLOONS} --colors 5 --profile prusa-mk4-mmu --out colors", folder)
    previews = burnt, folder / "out/lithophane/preview.png", next(colors.rglob("colors-preview.png"))
    row([Image.open(preview) for preview in previews]).save(IMAGES / "ways.jpg", quality=82)


def draw_filaments(folder: Path) -> None:
    printers = (
        run(f"{PORTRAIT} --colors 4 --profile {name} --out {name}", folder) for name in ("prusa-mk4-mmu", "fdm")
    )
    row([Image.open(out / "preview.png") for out in printers]).save(IMAGES / "filaments.jpg", quality=82)


def draw_packaging(folder: Path) -> None:
    order = folder / "out/gift"
    pages = [pypdfium2.PdfDocument(order / f"{name}.pdf")[0] for name in ("quote", "proof", "lid")]
    row([page.render(scale=2).to_pil() for page in pages]).save(IMAGES / "packaging.jpg", quality=82)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(ROOT / "examples", Path(folder, "examples"))
        for draw in [draw_recipes] if sys.argv[1:] else [draw_recipes, draw_ways, draw_filaments, draw_packaging]:
            draw(Path(folder))


if __name__ == "__main__":
    main()

"""The picture before the design: collages, zoom, enhancing, captions and pages."""

import io
import json
from dataclasses import replace

import numpy as np
import pypdfium2
import pytest
import shapely
from PIL import Image, ImageEnhance
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from jigsaw_fab import Design, Fabrication, JigsawError, Puzzle, export, make
from jigsaw_fab.artwork.compose.enhancing import enhanced
from jigsaw_fab.artwork.photos import faces
from jigsaw_fab.storage.archive import load_puzzle
from tests.making import contents

pytestmark = pytest.mark.sweep(2)

WANTED = Design(pieces=12, size="150x100", seed=1)
CUT = Fabrication(profiles="laser", formats="svg")
STRIPE = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 30 20"><path d="M0 0h30v20H0z" fill="#06c"/>
<path d="M14.95 0h.1v20h-.1z" fill="#fff"/></svg>"""


def saved_from(folder, photo, wanted=WANTED, fabrication=CUT, **more):
    make(photo, replace(wanted, **more), fabrication, out=folder)
    return load_puzzle(folder / "puzzle.json")


def pixels(saved, density=4):
    return np.asarray(saved.laid(saved.picture).raster(density).image.convert("RGB"), float)


def plain_photos(folder, count):
    """Of several shapes, each in a red of its own."""
    paths = [folder / f"{number}.png" for number in range(count)]
    for number, path in enumerate(paths):
        Image.new("RGB", [(600, 400), (300, 400), (400, 400)][number % 3], (8 * number, 0, 0)).save(path)
    return paths


@pytest.mark.parametrize("count", [2, 5, 30])
def test_a_collage_shows_every_photo_and_fills_the_puzzle(tmp_path, models, count):
    seen = pixels(saved_from(tmp_path / "out", plain_photos(tmp_path, count)))
    is_photo = seen[..., 1] < 10
    shares = np.bincount((seen[is_photo, 0] / 8).round().astype(int), minlength=count)[:count] / is_photo.size
    assert is_photo.mean() > 0.9
    assert shares.min() > 0.3 / count


@pytest.mark.parametrize("outline", ["rectangle", "heart", "circle"])
def test_a_collage_crops_no_face_and_reports_each_resolution(tmp_path, samples, models, outline):
    truth = json.loads((samples / "faces/truth.json").read_bytes())
    photos = [samples / "faces" / name for name in truth]
    saved = saved_from(tmp_path / "out", photos, Design(pieces=24, size=300, seed=1, outline=outline))
    picture, whole = saved.laid(saved.picture), shapely.union_all(saved.tiling.polygons).buffer(0.1)
    reported = json.loads((tmp_path / "out/report.json").read_bytes())["photos"]
    for photo, frame, report in zip(photos, saved.collage.frames, reported, strict=True):
        size, (left, top, right, bottom) = Image.open(photo).size, frame.photo
        marks = [xy for face in truth[photo.name] for part in (*face["eyes"], face["mouth"]) for xy in part]
        shares = shapely.MultiPoint(np.divide(marks, size) * (right - left, bottom - top) + (left, top))
        assert shapely.box(*frame.box).contains(shares)
        assert whole.contains(picture.from_shares(shares))
        assert report == {
            "name": photo.name,
            "dpi": pytest.approx(25.4 * size[0] / (right - left) / saved.plan.size[0], abs=1),
        }


def test_an_unreadable_photo_among_several_is_named_and_nothing_is_written(tmp_path):
    photos = plain_photos(tmp_path, 31)
    with pytest.raises(JigsawError, match="up to 30 photos"):
        make(photos, WANTED, CUT, out=tmp_path / "out")
    photos[2].write_bytes(b"not a photo")
    with pytest.raises(JigsawError, match=r"2\.png"):
        make(photos[:4], WANTED, CUT, out=tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_a_saved_collage_needs_no_model_and_leaves_its_photos_behind(tmp_path, samples, models, monkeypatch):
    photos = sorted(samples.glob("faces/200*.jpg"))[:3]
    Puzzle.create(photos, replace(WANTED, spare="faces", caption="Us", enhance=True)).save(tmp_path / "us.jigsaw")
    monkeypatch.setattr(faces, "find_faces", None)
    report = export(tmp_path / "us.jigsaw", Fabrication(profiles="laser", packaging=True), out=tmp_path / "one")
    assert (len(report.photos), report.faces_found > 5) == (3, True)
    export(tmp_path / "one", photo=plain_photos(tmp_path, 1)[0], out=tmp_path / "two")
    assert not pixels(load_puzzle(tmp_path / "two/puzzle.json")).any()
    assert not [name for name in contents(tmp_path / "two") if name.startswith("sources/")]


def test_zoom_is_about_the_focus(tmp_path, position_photo):
    seen = pixels(saved_from(tmp_path / "out", position_photo, zoom=4, focus=(0.25, 0.5))) / 255
    assert [seen[0, 0, 0], seen[0, -1, 0], seen[-1, 0, 1], seen[0, 0, 1]] == pytest.approx(
        [0.125, 0.375, 0.375, 0.625], abs=0.01
    )


@pytest.mark.parametrize("name", ["photos/pier.jpg", "photos/canyon.jpg", "faces/2008_001322.jpg"])
def test_enhancing_leaves_a_good_photo_and_brings_back_a_dark_one(samples, name):
    good = Image.open(samples / name).convert("RGB").resize((300, 200))
    dark = ImageEnhance.Brightness(ImageEnhance.Contrast(good).enhance(0.7)).enhance(0.45)

    def distance(image):
        return np.abs(np.asarray(image, float) - np.asarray(good)).mean()

    assert distance(enhanced(good)) < 6
    assert distance(enhanced(dark)) < distance(dark) / 3


def test_enhancing_keeps_the_hue_of_skin(samples):
    good = Image.open(samples / "faces/2008_001322.jpg")
    before, after = (
        np.asarray(each.convert("HSV"), float) for each in (good, enhanced(ImageEnhance.Brightness(good).enhance(0.4)))
    )
    for face in json.loads((samples / "faces/truth.json").read_bytes())["2008_001322.jpg"]:
        x, y = np.mean([np.mean(each, axis=0) for each in (*face["eyes"], face["mouth"])], axis=0).astype(int)
        cheeks = np.s_[y - 4 : y + 4, x - 15 : x + 15, :2]
        assert np.median(after[cheeks], axis=(0, 1)) == pytest.approx(
            np.median(before[cheeks], axis=(0, 1)), rel=0.2, abs=3
        )


@pytest.mark.parametrize("ground", ["white", "black", "grey", "noise"])
def test_a_caption_is_legible_on_any_ground(tmp_path, ground):
    noise = Image.fromarray(np.random.default_rng(0).choice(np.uint8([0, 255]), (20, 30))).resize((900, 600), 0)
    (noise if ground == "noise" else Image.new("L", (900, 600), ground)).save(tmp_path / "ground.png")
    saved = saved_from(tmp_path / "out", tmp_path / "ground.png", caption="Anna ♥ Ben@50%,50%,12")
    light = (pixels(saved, 10).mean(axis=2)[::-1] / 255) ** 2.2 + 0.05
    y, x = (np.indices(light.shape) + 0.5) / 10
    letters = saved.captions[0].area(150)
    ink, beside = (
        light[shapely.contains_xy(area, x, y)]
        for area in (letters.buffer(-0.2), letters.buffer(0.7) - letters.buffer(0.2))
    )
    assert np.percentile(np.exp(np.abs(np.log(beside / np.median(ink)))), 10) > 4


@pytest.mark.parametrize("name", ["2008_001322.jpg", "2008_001009.jpg", "2007_007763.jpg"])
def test_a_caption_keeps_off_the_faces(tmp_path, samples, models, name):
    saved = saved_from(
        tmp_path / "out", samples / "faces" / name, Design(pieces=12, size=200), caption="Happy birthday"
    )
    block, picture = saved.captions[0].area(saved.plan.size[0]).envelope, saved.laid(saved.picture)
    for face in json.loads((samples / "faces/truth.json").read_bytes())[name]:
        assert (
            picture.on_plane(
                shapely.MultiPoint([*face["eyes"][0], *face["eyes"][1], *face["mouth"]]).convex_hull
            ).distance(block)
            > 3
        )


@pytest.mark.parametrize(
    ("options", "file"),
    [
        ({"profiles": "laser", "formats": "photo"}, "laser/sheet-1-photo.png"),
        ({"profiles": "laser", "picture": "engrave"}, "laser/sheet-1-engrave.png"),
        ({"profiles": "laser", "picture": "uv"}, "laser/sheet-1-uv.png"),
        ({"profiles": "fdm", "picture": "lithophane", "formats": "stl"}, "fdm/plate-1.stl"),
        ({"profiles": "fdm", "colors": 2, "formats": "stl"}, "fdm/plate-1.stl"),
    ],
)
def test_every_picture_method_has_the_caption(tmp_path, position_photo, options, file):
    for folder, caption in (("bare", ()), ("with", "HI@50%,50%,20")):
        make(
            position_photo,
            Design(grid="2x2", size="60x40", seed=1, caption=caption),
            Fabrication(**options),
            out=tmp_path / folder,
        )
    bare, captioned = (
        np.asarray(Image.open(path)) if path.suffix == ".png" else np.frombuffer(path.read_bytes()[80:], np.uint8)
        for path in (tmp_path / "bare" / file, tmp_path / "with" / file)
    )
    assert bare.shape != captioned.shape or (bare != captioned).mean() > 0.02


def stripe_pdf(path):
    exif = Image.Exif()
    exif[0x013B] = "The photographer"
    Image.new("RGB", (8, 8), "#06c").save(photo := io.BytesIO(), "JPEG", exif=exif)
    canvas = Canvas(str(path), (30, 20))
    canvas.setAuthor("The author")
    canvas.drawImage(ImageReader(photo), 0, 0, 30, 20)
    canvas.setFillGray(1)
    canvas.rect(14.95, 0, 0.1, 20, stroke=0, fill=1)
    canvas.showPage()
    canvas.drawString(0, 0, "The invoice")
    canvas.save()


@pytest.mark.parametrize("name", ["stripe.svg", "stripe.pdf"])
def test_a_page_is_drawn_at_print_resolution(tmp_path, name):
    stripe_pdf(tmp_path / "stripe.pdf")
    (tmp_path / "stripe.svg").write_text(STRIPE)
    saved = saved_from(tmp_path / "out", tmp_path / name, size=300)
    assert saved.plan.size == pytest.approx((300, 200), abs=0.2)
    assert saved.laid(saved.picture).dpi > 300
    assert (pixels(saved, 12)[600, :, 0] > 128).sum() == pytest.approx(12, abs=1)


def test_only_the_first_page_of_a_pdf_is_kept(tmp_path):
    stripe_pdf(tmp_path / "stripe.pdf")
    first, second = (saved_from(tmp_path / out, tmp_path / "stripe.pdf").layers[0].data for out in ("one", "two"))
    assert first == second
    document = pypdfium2.PdfDocument(first)
    [image] = document[0].get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE])
    assert (len(document), document.get_metadata_value("Author")) == (1, "")
    assert b"photographer" not in bytes(image.get_data(decode_simple=True))

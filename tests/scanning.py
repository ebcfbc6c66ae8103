"""A pretend scanner: a generated puzzle's pieces, scattered, shadowed and noisy, with the truth kept aside."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import shapely
from PIL import Image, ImageDraw
from scipy import ndimage

BALLOONS = Path(__file__).parent.parent / "examples" / "balloons.jpg"
CARDBOARD = (176, 160, 130)
GAP = 0.15  # mm between finished neighbours
_FINE = 3  # masks are drawn this much larger, for soft edges


@dataclass(frozen=True)
class Scanner:
    photo: Path | None = BALLOONS  # None shows the backs
    background: tuple[int, int, int] = (40, 42, 46)
    piece_px: float = 110
    per_image: int = 60
    scales: tuple[float, ...] = (1.0, 1.02, 0.985)  # of successive images
    shadow: float = 0.45
    noise: float = 2.5
    vignette: float = 0.2
    glare: float = 0.0
    cloth: float = 0.0  # the strength of the background's texture
    table: bool = False  # wood shows around the background
    tilt: float = 0.0  # how much larger the bottom of the picture is than the top
    touching: int = 0  # pairs in each image
    seed: int = 0


def scan(tiling, folder, scanner, leave_out=(), prefix="scan"):
    """Write the images. Returns, for each piece shown, its image's name and a pixel inside it."""
    random = np.random.default_rng(scanner.seed)
    order = [piece for piece in random.permutation(len(tiling.ids)).tolist() if piece not in leave_out]
    picture = np.asarray(Image.open(scanner.photo).convert("RGB"), np.float32) if scanner.photo else None
    folder.mkdir(parents=True, exist_ok=True)
    truth = {}
    for number, first in enumerate(range(0, len(order), scanner.per_image)):
        pieces, name = order[first : first + scanner.per_image], f"{prefix}-{number + 1}.jpg"
        zoom = scanner.piece_px / tiling.pitch * scanner.scales[number % len(scanner.scales)]
        image, inside = _image(tiling, pieces, picture, zoom, scanner, random)
        image.save(folder / name, quality=88)
        truth |= {piece: (name, point) for piece, point in zip(pieces, inside, strict=True)}
    return truth


def own_pieces(solution, truth):
    """For each piece of the solution, the puzzle's own. A thing that is no piece is None."""
    names = []
    for found in solution.pieces:
        outline = shapely.Polygon(found.outline)
        inside = [
            p for p, (name, z) in truth.items() if name == found.image and shapely.contains_xy(outline, z.real, z.imag)
        ]
        names.append(inside[0] if len(inside) == 1 else None)
    return names


def joints_found(solution, truth):
    """The solution's joints as pairs of the puzzle's own pieces."""
    names = own_pieces(solution, truth)
    return {frozenset((names[one], names[other])) for one, other in solution.joints}


def true_joints(tiling, *, plain_too=False):
    return {frozenset((edge.left, edge.right)) for edge in tiling.inner_edges if edge.locked or plain_too}


def _image(tiling, pieces, picture, zoom, scanner, random):
    shapes = shapely.buffer(tiling.polygons[pieces], -GAP / 2)
    middles = shapely.get_coordinates(shapely.centroid(shapely.minimum_bounding_circle(shapes))) @ [1, 1j]
    cell = 2 * zoom * shapely.minimum_bounding_radius(shapes).max() + 0.1 * scanner.piece_px
    columns = int(np.ceil(np.sqrt(len(pieces) * 1.3)))
    margin = scanner.piece_px * (1.2 if scanner.table else 0.3)
    width, height = (round(count * cell + 2 * margin) for count in (columns, -(-len(pieces) // columns)))
    faces, cover = np.zeros((height, width, 3), np.float32), np.zeros((height, width), np.float32)
    inside, previous = [], None
    for index, (shape, middle) in enumerate(zip(shapes, middles, strict=True)):
        turn = zoom * np.exp(2j * np.pi * random.random())
        place = margin * (1 + 1j) + cell * complex(index % columns + 0.5, index // columns + 0.5)
        outline = place + turn * (shapely.get_coordinates(shape.exterior) @ [1, 1j] - middle).conj()
        if index % 2 and index < 2 * scanner.touching and index % columns:
            slide = _until_touching(outline, previous)
            place, outline = place + slide, outline + slide
        previous = outline
        left, top = int(outline.real.min()) - 1, int(outline.imag.min()) - 1
        mask = _mask(outline - complex(left, top))
        rows, across = np.mgrid[top : top + mask.shape[0], left : left + mask.shape[1]]
        colors = _colors(tiling, picture, middle + ((across + 1j * rows - place) / turn).conj())
        faces[rows, across] += mask[..., None] * colors
        cover[rows, across] += mask
        core = shapely.get_coordinates(shapely.maximum_inscribed_circle(shape, 0.5))[0] @ [1, 1j]
        inside.append(place + turn * (core - middle).conj())
    return _tilted(_lit(faces, cover.clip(0, 1), scanner, random), np.array(inside), scanner.tilt)


def _until_touching(outline, other):
    moving, still = (shapely.Polygon(np.c_[points.real, points.imag]) for points in (outline, other))
    way, slide = other.mean() - outline.mean(), 0
    while (apart := shapely.affinity.translate(moving, slide.real, slide.imag).distance(still)) > 0.05:
        slide += apart * way / abs(way)
    return slide


def _mask(outline):
    width, height = int(outline.real.max()) + 3, int(outline.imag.max()) + 3
    fine = Image.new("L", (width * _FINE, height * _FINE))
    ImageDraw.Draw(fine).polygon([(z.real, z.imag) for z in (outline + 0.5 + 0.5j) * _FINE], 255)
    return np.asarray(fine.reduce(_FINE), np.float32) / 255


def _colors(tiling, picture, points):
    if picture is None:
        return np.float32(CARDBOARD)
    _, _, width, height = shapely.total_bounds(tiling.polygons)
    places = (1 - points.imag / height) * len(picture), points.real / width * picture.shape[1]
    return np.dstack([ndimage.map_coordinates(picture[..., k], places, order=1, mode="nearest") for k in range(3)])


def _lit(faces, cover, scanner, random):
    size, (height, width) = scanner.piece_px, cover.shape
    y, x = (
        np.linspace(-1, 1, count, dtype=np.float32).reshape(shape) for count, shape in ((height, (-1, 1)), (width, -1))
    )
    weave = ndimage.gaussian_filter(random.standard_normal(cover.shape, np.float32), 1.2)
    ground = np.float32(scanner.background) + (scanner.cloth * weave / weave.std())[..., None]
    if scanner.table:
        wood = np.float32((150, 110, 70)) + (14 * np.sin(y * height / 5 + 3 * np.sin(4 * x)))[..., None]
        on_mat = (abs(x + 0.01 * y) < 1 - 1.3 * size / width) & (abs(y - 0.01 * x) < 1 - 1.3 * size / height)
        ground = np.where(on_mat[..., None], ground, wood)
    shadow = ndimage.gaussian_filter(np.roll(cover, (round(0.03 * size), round(0.02 * size)), (0, 1)), 0.025 * size)
    image = faces + ground * ((1 - cover) * (1 - scanner.shadow * shadow))[..., None]
    image *= (1 - scanner.vignette * ((x - 0.3) ** 2 + y**2) / 2.7)[..., None]
    image += (scanner.glare * np.exp(-((x + 0.3) ** 2 + (y + 0.2) ** 2) / 0.12))[..., None]
    image = ndimage.gaussian_filter(image, (0.6, 0.6, 0)) + scanner.noise * random.standard_normal(
        image.shape, np.float32
    )
    return Image.fromarray(image.clip(0, 255).astype(np.uint8))


def _tilted(image, points, tilt):
    """As seen by a camera that leans, with the same points in the new picture."""
    if not tilt:
        return image, points
    slope, half = tilt / 2 / image.height, image.width / 2
    back = np.array([[1, half * slope, 0], [0, 1 + tilt / 2, 0], [0, slope, 1]])
    x, y, w = np.linalg.solve(back, [points.real, points.imag, np.ones(len(points))])
    return image.transform(image.size, Image.PERSPECTIVE, back.ravel()[:8], Image.BICUBIC), (x + 1j * y) / w

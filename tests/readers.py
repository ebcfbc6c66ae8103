"""Exports read back with other people's parsers, and none of the project's geometry."""

import ezdxf
import ezdxf.path
import lib3mf
import numpy as np
import pypdfium2
import shapely
import svgelements
import trimesh
from PIL import Image

MM_PER_PX = 25.4 / 96


def dxf_paths(path):
    """(layer, line) for each entity, in file order."""
    return [(entity.dxf.layer, _dxf_line(entity)) for entity in ezdxf.readfile(path).modelspace()]


def _dxf_line(entity):
    points = [vertex.vec2 for vertex in ezdxf.path.make_path(entity).flattening(0.001)]
    return shapely.LineString([*points[:-1], points[0]] if entity.is_closed else points)


def svg_paths(path, steps=32):
    """(group, line) for each path or part of one, in millimetres with y up."""
    document = svgelements.SVG.parse(str(path), ppi=96)
    found = []
    for group in document:
        shapes = [shape for shape in group if not isinstance(shape, svgelements.Image)]
        for part in (part for shape in shapes for part in abs(shape).as_subpaths()):
            points = np.vstack([segment.npoint(np.linspace(0, 1, steps)) for segment in list(part)[1:]])
            found.append((group.id, shapely.LineString((points * (1, -1) + (0, document.height)) * MM_PER_PX)))
    return found


def on_layer(paths, prefix):
    return [line for name, line in paths if name.startswith(prefix)]


def pieces_between(lines):
    """What falls out when all the lines are cut."""
    longer = [line if line.is_closed else _overshot(line) for line in lines]
    faces = shapely.get_parts(shapely.polygonize(shapely.get_parts(shapely.union_all(longer, grid_size=1e-4))))
    return [face for face in faces if face.area > 0.05]


def _overshot(line):
    points = shapely.get_coordinates(shapely.remove_repeated_points(line, 1e-6))
    head, tail = (0.01 * step / np.hypot(*step) for step in (points[0] - points[1], points[-1] - points[-2]))
    return shapely.LineString([points[0] + head, *points, points[-1] + tail])


def pdf_page(path, density=12, page=0):
    """The page's pixels, and its size in millimetres."""
    loaded = pypdfium2.PdfDocument(path)[page]
    size = tuple(side * 25.4 / 72 for side in loaded.get_size())
    # The renderer's smoothing darkens by half a level, and it rounds the size up by a pixel.
    return np.asarray(
        loaded.render(scale=density * 25.4 / 72 * (1 - 1e-6), no_smoothimage=True).to_pil().convert("RGB")
    ), size


def png_page(path):
    image = Image.open(path)
    return np.asarray(image), tuple(side * 25.4 / dpi for side, dpi in zip(image.size, image.info["dpi"], strict=True))


def colors_at(page, points):
    pixels, (width, height) = page
    x, y = np.asarray(points).T
    return pixels[((1 - y / height) * len(pixels)).astype(int), (x / width * pixels.shape[1]).astype(int)].astype(float)


def stl_bodies(path):
    mesh = trimesh.load(path)
    groups = trimesh.graph.connected_components(mesh.face_adjacency, engine="scipy")
    return [mesh.submesh([group], append=True, repair=False) for group in groups]


def distance_between(first, second):
    """The furthest that a vertex of either is from the other."""
    return max(
        shapely.distance(shapely.points(shapely.get_coordinates(a)), b).max()
        for a, b in ((first, second), (second, first))
    )


def three_mf(path):
    """Read by lib3mf in strict mode: each built object's name and its meshes."""
    model = lib3mf.get_wrapper().CreateModel()
    reader = model.QueryReader("3mf")
    reader.SetStrictModeActive(True)
    reader.ReadFromFile(str(path))
    assert reader.GetWarningCount() == 0
    found, items = {}, model.GetBuildItems()
    while items.MoveNext():
        built = items.GetCurrent().GetObjectResource()
        parts = [built]
        if built.IsComponentsObject():
            parts = [built.GetComponent(index).GetObjectResource() for index in range(built.GetComponentCount())]
        assert all(part.IsManifoldAndOriented() for part in parts)
        found[built.GetName()] = [
            trimesh.Trimesh(
                [v.Coordinates[:] for v in part.GetVertices()],
                [t.Indices[:] for t in part.GetTriangleIndices()],
                process=False,
            )
            for part in parts
        ]
    return found


def pdf_text(path):
    return [page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(path)]

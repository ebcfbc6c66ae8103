"""Draws examples/island.svg: the map of an imaginary island, with a named and coloured shape for each county."""

from pathlib import Path

import numpy as np
import shapely

COUNTIES = (
    "Westhead", "Saltmarsh", "Birchwold", "Larkfell", "Otterdale", "Highmoor", "Foxvale",
    "Millbrook", "Elmshire", "Stonecombe", "Heronmere", "Ashdown", "Gullcliff", "Eastness",
)  # fmt: skip
COLORS = "#f2c14e", "#8fc08a", "#e98a6b", "#7fb5d6", "#c9a0d0", "#f0dfae"
WIDTH, HEIGHT = 300, 210  # mm
WAVELENGTHS, ROUGHNESS = (130, 80, 47, 29, 17, 10, 6), 0.028  # mm; and a wave's height over its length
EVENING_ROUNDS = 3  # in each, a county's seat moves to its middle


def wandering(points: np.ndarray) -> np.ndarray:
    """The whole plane is rippled, so neighbours keep their common border."""
    random = np.random.default_rng(4)
    for wavelength in np.repeat(WAVELENGTHS, 2):
        heading, phase = random.uniform(0, 2 * np.pi, 2)
        along, across = np.array([np.cos(heading), np.sin(heading)]), np.array([-np.sin(heading), np.cos(heading)])
        points = points + ROUGHNESS * wavelength * np.outer(
            np.sin(points @ along * 2 * np.pi / wavelength + phase), across
        )
    return points


def counties() -> np.ndarray:
    angles = np.linspace(0, 2 * np.pi, 200, endpoint=False)
    reach = 1 + 0.13 * np.sin(3 * angles + 1) + 0.09 * np.sin(5 * angles) + 0.05 * np.sin(8 * angles + 2)
    land = shapely.Polygon(np.column_stack([np.cos(angles), np.sin(angles)]) * reach[:, None] * (120, 80) + (150, 105))
    seats = np.random.default_rng(2).uniform((60, 50), (240, 160), (len(COUNTIES), 2))
    for _ in range(EVENING_ROUNDS):
        cells = shapely.get_parts(shapely.voronoi_polygons(shapely.MultiPoint(seats), extend_to=land)) & land
        seats = shapely.get_coordinates(shapely.centroid(cells))
    return shapely.transform(shapely.segmentize(cells[np.argsort(seats[:, 0])], 1), wandering)


def main() -> None:
    shapes, colors, paths = counties(), list[str](), []
    for number, (name, shape) in enumerate(zip(COUNTIES, shapes, strict=True)):
        beside = {color for color, other in zip(colors, shapes, strict=False) if other.distance(shape) < 1}
        in_turn = COLORS[number % len(COLORS) :] + COLORS
        colors.append(next(color for color in in_turn if color not in beside))
        points = " ".join(f"{x:.2f},{y:.2f}" for x, y in shape.exterior.coords[:-1])
        paths.append(f'<polygon id="{name}" fill="{colors[-1]}" points="{points}"/>\n')
    size = f'width="{WIDTH}mm" height="{HEIGHT}mm" viewBox="0 0 {WIDTH} {HEIGHT}"'
    page = f'<svg xmlns="http://www.w3.org/2000/svg" {size}>\n{"".join(paths)}</svg>\n'
    Path(__file__).with_name("island.svg").write_text(page, encoding="utf-8")


if __name__ == "__main__":
    main()

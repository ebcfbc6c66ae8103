"""GeoJSON and TopoJSON as cuts."""

import json

import numpy as np
import pytest

from jigsaw_fab import Design, JigsawError, Puzzle
from jigsaw_fab.artwork.cuts.geographic import read_map


def land(name, *boxes):
    rings = [[[[w, s], [e, s], [e, n], [w, n], [w, s]]] for w, s, e, n in boxes]
    return {
        "type": "Feature",
        "properties": {"kind": "land", "code": name.upper(), "NAME_1": name},
        "geometry": {"type": "MultiPolygon", "coordinates": rings},
    }


def puzzle_of(tmp_path, document, encoding="utf-8"):
    (tmp_path / "map.json").write_text(json.dumps(document, ensure_ascii=False), encoding=encoding)
    return Puzzle.create(None, Design(cuts=tmp_path / "map.json", size=200))


@pytest.mark.parametrize(
    "middle", [[(179, -1, 180, 1), (-180, -1, -179, 1)], [(179, -1, -179, 1)], [(179, -1, 181, 1)]]
)
def test_land_is_not_torn_at_180_degrees(tmp_path, middle):
    features = [land("West", (178, -1, 179, 1)), land("Île", *middle), land("East", (-179, -1, -178, 1))]
    puzzle = puzzle_of(tmp_path, {"type": "FeatureCollection", "features": features}, "utf-8-sig")
    assert puzzle.size == pytest.approx((200, 100), abs=0.2)
    assert [piece.name for piece in sorted(puzzle.pieces, key=lambda piece: piece.polygon.centroid.x)] == [
        "West",
        "Île",
        "East",
    ]


def test_a_topology_gives_its_most_divided_layer_in_true_shape(tmp_path):
    arcs = [[[1, 0], [0, 1]], [[1, 1], [-1, 0], [0, -1], [1, 0]], [[1, 0], [1, 0], [0, 1], [-1, 0]]]
    parts = [
        {"type": "Polygon", "arcs": [ring], "properties": {"name": name}}
        for name, ring in (("A", [0, 1]), ("B", [2, -1]))
    ]
    objects = {
        "nation": {"type": "Polygon", "arcs": [[1, 2]]},
        "states": {"type": "GeometryCollection", "geometries": parts},
    }
    puzzle = puzzle_of(
        tmp_path,
        {"type": "Topology", "transform": {"scale": [1, 1], "translate": [10, 59.5]}, "arcs": arcs, "objects": objects},
    )
    assert (sorted(piece.id for piece in puzzle.pieces), puzzle.size) == (["A", "B"], pytest.approx((200, 200), abs=3))


def test_real_maps_keep_their_regions_and_their_areas(samples):
    assert len(Puzzle.create(None, Design(cuts=samples / "maps/vermont.geojson")).pieces) == 14
    areas = {each.name: each.area for each in read_map((samples / "maps/world.geojson").read_bytes(), "world").regions}
    assert np.array([areas[name].area for name in ("Greenland", "Brazil")]) / 1e12 == pytest.approx(
        [2.17, 8.5], rel=0.03
    )
    assert np.ptp(areas["Russia"].bounds[::2]) < 13e6


@pytest.mark.parametrize(
    ("document", "told"),
    [
        ({"type": "Point", "coordinates": [1, 2]}, "no areas"),
        ([1], "not GeoJSON"),
        ({"type": "Polygon", "coordinates": [["a"]]}, "damaged"),
    ],
)
def test_what_is_no_map_is_refused(tmp_path, document, told):
    with pytest.raises(JigsawError, match=told):
        puzzle_of(tmp_path, document)

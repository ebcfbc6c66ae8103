"""How quickly the editor answers a drag, against a whole new design. Run it as `python -m benchmarks.editing`."""

import statistics
import tempfile
import time
from itertools import product
from pathlib import Path

import numpy as np

from jigsaw_fab.editor.history import History
from jigsaw_fab.editor.routes import create_app
from jigsaw_fab.editor.workspace import Workspace

_DRAGS = 20


def editor_times(pieces: int, folder: Path) -> list[float]:
    """A whole new Voronoi design, then the median of a drag's walls and of its finished joints."""
    client, rng = create_app(Workspace(History(folder), None)).test_client(), np.random.default_rng(0)

    def timed(route: str, body: dict) -> float:
        start = time.perf_counter()
        client.post(f"/api/{route}", json=body)
        return time.perf_counter() - start

    design = {"layout": "voronoi", "pieces": str(pieces), "size": f"{24.5 * pieces**0.5:.0f}", "seed": "1"}
    whole = timed("change/options", {"values": design})
    sites = rng.choice(client.get("/api/state").json["sites"], _DRAGS, replace=False)
    drags = [{"action": "move-cell", "at": [x, y], "to": [x + 4, y + 3]} for x, y in sites.tolist()]
    return [whole, *(statistics.median(timed(route, drag) for drag in drags) for route in ("cells", "change/edit"))]


def grown_time(folder: Path) -> float:
    """The mean for a new grown cut of 150 pieces."""
    client = create_app(Workspace(History(folder), None)).test_client()
    client.post("/api/change/options", json={"values": {"layout": "voronoi", "pieces": "150", "size": "360"}})
    cuts, start = list(product(("coral", "organic", "spiral"), "12")), time.perf_counter()
    for lock, seed in cuts:
        assert client.post("/api/change/options", json={"values": {"lock": lock, "seed": seed}}).status_code == 200
    return (time.perf_counter() - start) / len(cuts)


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        print(f"A new grown cut of 150 pieces takes {grown_time(Path(scratch, 'grown')):.2f} s")
        drags = []
        for pieces in (150, 1000):
            whole, walls, joints = editor_times(pieces, Path(scratch, f"editor-{pieces}"))
            drags.append(joints)
            print(
                f"Editor, {pieces} pieces: a drag's walls take {walls / whole:.3f} of a new design "
                f"({1000 * walls:.0f} ms), "
                f"its joints {joints / whole:.2f} ({1000 * joints:.0f} ms)"
            )
        print(f"A drag's joints take {drags[1] / drags[0]:.1f} times as long in the larger puzzle")


if __name__ == "__main__":
    main()

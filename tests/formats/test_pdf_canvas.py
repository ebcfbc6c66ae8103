import gc
import tracemalloc

import numpy as np
from PIL import Image

from jigsaw_fab.formats.pdf_canvas import as_jpeg, open_canvas


def test_a_saved_page_lets_go_of_its_picture_without_a_collection(tmp_path):
    noise = Image.fromarray(np.random.default_rng(0).integers(0, 256, (900, 900, 3), np.uint8))
    gc.disable()
    tracemalloc.start()
    try:
        canvas = open_canvas(path := tmp_path / "page.pdf", 100, 100)
        canvas.drawImage(as_jpeg(noise), 0, 0, 100, 100)
        canvas.save()
        held, _ = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
        gc.enable()
    assert held < path.stat().st_size / 2

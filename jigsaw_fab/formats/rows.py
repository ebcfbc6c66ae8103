"""Arrays as text."""

import numpy as np

from jigsaw_fab import kernels

_LONGEST_NUMBER = 24  # letters


def format_rows(template: str, rows: np.ndarray) -> str:
    """The template once for each row. It takes `%d`, `%c` and `%.Nf`, which leaves out trailing zeros."""
    letters = np.frombuffer(template.encode("ascii"), np.uint8)
    assert rows.size == len(rows) * template.count("%")
    text = np.empty(len(rows) * len(letters) + _LONGEST_NUMBER * rows.size, np.uint8)
    size = kernels.run("format_rows", template=letters, letters=len(letters), numbers=rows, rows=len(rows), text=text)
    return str(text[:size].data, "ascii")

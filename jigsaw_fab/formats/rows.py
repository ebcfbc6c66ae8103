"""Arrays as text."""

import numpy as np
import pydantic_core

from jigsaw_fab import kernels

_LONGEST_NUMBER = 24  # letters


def format_rows(template: str, rows: np.ndarray) -> str:
    """The template once for each row. It takes `%d`, `%c` and `%.Nf`, which leaves out trailing zeros."""
    letters = np.frombuffer(template.encode("ascii"), np.uint8)
    assert rows.size == len(rows) * template.count("%")
    text = np.empty(len(rows) * len(letters) + _LONGEST_NUMBER * rows.size, np.uint8)
    size = kernels.run("format_rows", template=letters, letters=len(letters), numbers=rows, rows=len(rows), text=text)
    return str(text[:size].data, "ascii")


def as_text(numbers: np.ndarray) -> list[str]:
    """Each in its shortest exact form, as `repr` gives it, in a third of the time."""
    return pydantic_core.to_json(numbers.tolist()).decode()[1:-1].split(",") if len(numbers) else []

"""Lock styles. A new one is one file and one row here."""

from jigsaw_fab.locks.classic import CLASSIC
from jigsaw_fab.locks.knob import Style

LOCKS: dict[str, Style] = {"classic": CLASSIC}

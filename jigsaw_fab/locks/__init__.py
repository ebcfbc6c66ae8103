"""Lock styles. A new one is one file and one row here."""

from jigsaw_fab.locks.classic import CLASSIC
from jigsaw_fab.locks.dovetail import DOVETAIL
from jigsaw_fab.locks.heart import HEART
from jigsaw_fab.locks.knob import Style
from jigsaw_fab.locks.wild import WILD

LOCKS: dict[str, Style] = {"classic": CLASSIC, "wild": WILD, "dovetail": DOVETAIL, "heart": HEART}

"""The die-cut knob: a slightly flattened round head on a waisted neck."""

import numpy as np

from jigsaw_fab.design.joints.knobs.form import Dice, Half, Style, arc
from jigsaw_fab.design.joints.knobs.placer import knob_lock
from jigsaw_fab.geometry.curve import Floats

_CROWN = np.radians(32)  # the sweep of each half of the flatter top


def _halves(dice: Dice) -> tuple[Half, Half]:
    head = dice.around(0.158, 0.02)  # half its width
    cheek = head * dice.around(0.74, 0.14)
    overhang = head * dice.around(0.37, 0.05)
    fillet = dice.around(0.084, 0.018)
    left, right = (
        _half(head, cheek * dice.around(1, 0.09), overhang * dice.around(1, 0.12), fillet * dice.around(1, 0.1))
        for _ in range(2)
    )
    return left, right


def _half(head: Floats, cheek: Floats, overhang: Floats, fillet: Floats) -> Half:
    crown = cheek + (head - cheek) / np.sin(_CROWN)
    undercut = np.arccos(1 - overhang / (cheek + fillet))
    return Half([arc(crown, np.full_like(head, -_CROWN)), arc(cheek, _CROWN - np.pi / 2 - undercut)], fillet)


LOCK = knob_lock(Style(_halves, tilt=np.radians(13)))

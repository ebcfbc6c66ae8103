"""Flowing limbs of even width, like a maze."""

from jigsaw_fab.design.joints.growth.grower import grown_lock
from jigsaw_fab.design.joints.growth.style import GrowthStyle, Stage

_STAGES = (
    Stage(14, drive=0.12, curl=0.05, fineness=3.2),  # hooks first, so that every edge holds
    Stage(16, drive=0.16, curl=0.02, swirl=0.02, fineness=3.2),
    Stage(10, drive=0.15, push=0.4, fineness=3.2),
    Stage(8, drive=0.08, push=0.25, fineness=3.2),
)

LOCK = grown_lock(GrowthStyle(stages=_STAGES, flesh=0.09, curl_radius=2.5, shortest_curled=1.8))

"""The scroll saw's sweeping edges, locked by curls."""

from jigsaw_fab.design.joints.growth.grower import grown_lock
from jigsaw_fab.design.joints.growth.style import GrowthStyle, Stage

_STAGES = (Stage(26, curl=0.075, fineness=3.4), Stage(6, push=0.25, fineness=3.4))

LOCK = grown_lock(GrowthStyle(stages=_STAGES, flesh=0.064, roughness=0, variety=450, tightest_bend=0.19))

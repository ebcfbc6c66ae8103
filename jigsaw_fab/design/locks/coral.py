"""Pieces that branch from a stout middle into limbs that fork and taper, in a grain that flows across the puzzle."""

from jigsaw_fab.design.joints.growth.grower import grown_lock
from jigsaw_fab.design.joints.growth.style import GrowthStyle, Stage

_STAGES = (
    Stage(11, drive=0.21, scale=1.65, taper=0.25),  # trunks
    Stage(22, drive=0.28, taper=0.58),
    Stage(5, drive=0.12, push=0.25, taper=0.55, fineness=3),
)

LOCK = grown_lock(GrowthStyle(stages=_STAGES, flesh=0.025, roughness=0.2, deepest=4.3, coarsening=0.27, combing=0.17))

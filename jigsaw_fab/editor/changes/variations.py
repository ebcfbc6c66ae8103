"""A few other cuts of the same puzzle, to pick from."""

from typing import Any

from jigsaw_fab.design.locks import LOCKS
from jigsaw_fab.design.rules import Support
from jigsaw_fab.editor.version import Version
from jigsaw_fab.options.design import Request

_SEEDS, _STRIDE = 1_000_000, 104_729  # a prime, so that no two of a puzzle's variations share one
_SHOWN = 6

Variation = tuple[str, dict[str, Any]]
"""Its title, and the options that it changes."""


def variations(version: Version, turn: int) -> list[Variation]:
    """Each further turn gives others. Those that its kind refuses, or that would change nothing, are left out."""
    asked, unused = version.choices.request, version.choices.unused
    offered = [
        (title, changes)
        for title, changes in _candidates(version)
        if not (changes.keys() & set(unused))
        and (not changes or any(getattr(asked, name) != value for name, value in changes.items()))
    ]
    seeds = ((version.saved.plan.seed + _STRIDE * (1 + _SHOWN * turn + at)) % _SEEDS for at in range(_SHOWN))
    return [(title, changes | {"seed": seed}) for (title, changes), seed in zip(offered, seeds, strict=False)]


def _candidates(version: Version) -> list[Variation]:
    plan, rules = version.saved.plan, version.saved.rules
    if rules.support is Support.BACKING:
        shapes = [
            (f"{name.capitalize()} board", {"outline": name}) for name in ("ellipse", "heart", "circle", "rectangle")
        ]
        return [("Wavy border", {"edge": "wavy"}), ("Straight border", {"edge": "straight"}), *shapes]
    if not rules.may_merge:
        more = 4 * len(version.saved.draft.regions if version.saved.draft else ()) or 4 * len(version.saved.tiling.ids)
        return [
            ("As drawn", {"lock": Request.lock, "pieces": None}),
            ("With knobs", {"lock": "classic", "pieces": None}),
            ("With flowing joints", {"lock": "organic", "pieces": None}),
            ("In more pieces", {"pieces": more}),
        ]
    grown = "organic" if LOCKS[plan.lock].has_knobs or plan.lock == "coral" else "coral"
    return [
        ("The same style", {}),
        ("Neater", {"irregularity": 0.15}),
        ("Livelier", {"irregularity": 0.9}),
        ("Classic rows", {"layout": "grid", "lock": "classic"}),
        ("Freeform with knobs", {"layout": "voronoi", "lock": "classic"}),
        ("Flowing" if grown == "organic" else "Branching", {"layout": "voronoi", "lock": grown}),
        ("Spirals", {"layout": "voronoi", "lock": "spiral"}),
    ]

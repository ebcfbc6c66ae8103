"""A new request that leaves the pieces as they are, so that hand edits can stay."""

from collections.abc import Sequence
from dataclasses import replace

from jigsaw_fab.api.creation import back_of
from jigsaw_fab.design.edits.revision import rejoined
from jigsaw_fab.design.planner import make_plan
from jigsaw_fab.design.sources import Files, load_sources, sees_picture
from jigsaw_fab.editor.engraving import engraved_anew
from jigsaw_fab.editor.version import Version
from jigsaw_fab.machines.profile import Profile
from jigsaw_fab.options.declaration import Usual, read_options
from jigsaw_fab.options.design import Design
from jigsaw_fab.storage.attachments import attach_sources

_OF_JOINTS = ("lock", "knob_size", "distinct", "double_sided", "min_wall")
_OF_MACHINES = ("machine_wall", "machine_gap", "machine_radius")
_OF_NO_CUT = ("focus", "back", "font")  # a font is for the next name that is set in


def restyled(version: Version, request: Design, files: Files, machines: Sequence[Profile]) -> Version | None:
    """None if the request needs other pieces."""
    saved = version.saved
    old, new = (read_options(replace(each, seed=_seed(each, saved.plan.seed))) for each in (saved.request, request))
    if saved.draft is None or any(old[name] != new[name] for name in old.keys() - {*_OF_JOINTS, *_OF_NO_CUT}):
        return None
    if sees_picture(request) and old["focus"] != new["focus"]:
        return None
    if saved.plan.cuts and isinstance(request.lock, Usual) != saved.plan.keeps_cuts:
        return None  # the drawn borders are to get locks, or to lose them
    if new["edge"] == "disguised" and old["lock"] != new["lock"]:
        return None  # the border has the old lock in it
    photo = saved.picture.photo if saved.picture else None
    wanted = make_plan(request, machines, load_sources(replace(request, spare=()), files, photo))
    plan = replace(saved.plan, **{name: getattr(wanted, name) for name in (*_OF_JOINTS, *_OF_MACHINES, *_OF_NO_CUT)})
    if sees_picture(request):
        plan = replace(plan, focus=saved.plan.focus)  # it may have been chosen to keep the faces
    back = back_of(request, files)
    sources = attach_sources(files, (saved.picture, back))
    asked = version.with_saved(request=request, plan=plan, back=back, sources=sources)
    asked = engraved_anew(asked) if old["font"] != new["font"] and saved.engravings else asked
    if all(getattr(plan, name) == getattr(saved.plan, name) for name in (*_OF_JOINTS, *_OF_MACHINES)):
        return asked
    return asked.after(rejoined(version.revision, plan))


def _seed(request: Design, drawn_with: int) -> int:
    return drawn_with if request.seed is None else request.seed

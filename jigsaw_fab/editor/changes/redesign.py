"""A puzzle for other choices: new pieces, or new joints on the same ones. What cannot be followed is set aside."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from jigsaw_fab.artwork.figures.figure import is_lettering
from jigsaw_fab.artwork.figures.themes import read_theme_request
from jigsaw_fab.artwork.photos.findings import Findings
from jigsaw_fab.design.edits.revision import rejoined
from jigsaw_fab.design.pipeline import make_plan
from jigsaw_fab.design.plan import Plan
from jigsaw_fab.design.rules import KINDS
from jigsaw_fab.design.shapes.cutouts import footprint
from jigsaw_fab.design.sources import Files, load_sources
from jigsaw_fab.editor.changes import words
from jigsaw_fab.editor.changes.scaling import at_other_size
from jigsaw_fab.editor.choices import INSCRIBED, Aside, Choices
from jigsaw_fab.editor.making import making_of
from jigsaw_fab.editor.messages import PIECES, AsideMessage, option_values
from jigsaw_fab.editor.version import Version
from jigsaw_fab.editor.wording import first_line
from jigsaw_fab.errors import DesignError, FigureError, InputError, JigsawError, UnavailableError
from jigsaw_fab.jobs.composing import Composition
from jigsaw_fab.jobs.creation import Pictured, back_of, create, recomposed
from jigsaw_fab.jobs.machines import choose_machines
from jigsaw_fab.machines.profile import Profile
from jigsaw_fab.messages import listed, option_ref, remedies_in
from jigsaw_fab.options.declaration import Affects, affecting, declared, given
from jigsaw_fab.options.design import Design, Request
from jigsaw_fab.options.fabrication import Fabrication
from jigsaw_fab.options.keep_outs import needs_photo
from jigsaw_fab.options.values import split_place, with_place
from jigsaw_fab.progress import Progress
from jigsaw_fab.storage.saved_puzzle import SavedPuzzle, attach_sources

_OF_JOINTS = (*affecting(Design, Affects.JOINTS), "machine_wall", "machine_gap", "machine_radius", "machine_reach")
_NEVER_ASIDE = ("size", "pieces", "cuts", "whimsies", "layout", "lock")  # the puzzle would be another one
_FEWER = 0.7  # of a theme's figures are tried next, when there is no room for all


def with_options(
    version: Version, values: Mapping[str, Any], progress: Progress, *, may_adapt: bool = False
) -> Version:
    """Cuts that were made by hand stay if only their joints change, or only their scale."""
    new, options = version.asking_for(values), declared(Design)
    shapes_stay = values and all(options[name].affects in (Affects.FILES, Affects.PICTURE) for name in values)
    if "font" in values and any(is_lettering(each.figure) for each in version.whimsies):
        return designed(new, progress, firm=values)  # the letters are other shapes
    if new.choices.kind == version.choices.kind and (version.is_by_hand or shapes_stay):
        design = replace(version.saved.design, **{name: getattr(new.choices.asked, name) for name in values})
        plan_for = partial(_plan_for, version=new, progress=progress)
        if kept := _keeping_pieces(new, design, progress) or at_other_size(new, design, plan_for, progress):
            return kept
    return designed(new, progress, firm=values, may_adapt=may_adapt)


def designed(
    version: Version,
    progress: Progress,
    firm: Collection[str] = (),
    pictured: Pictured | None = None,
    *,
    may_adapt: bool = False,
) -> Version:
    """Drawn again from its choices. What is firm is refused, and not set aside.

    A new file may adapt the choices, as a refusal advises: they were made before anyone had seen it.
    """
    old, choices, pictured = version.saved, version.choices, pictured or Pictured.of(version.saved)
    findings = Findings(pictured.found, progress)
    try:
        saved, aside = drawn(
            choices, old.files, pictured, profiles_to_suit(choices, old), findings, firm, old.plan.seed
        )
    except (DesignError, InputError) as error:
        if not (may_adapt and (remedies := remedies_in(error.template))):
            raise
        adapted = version.asking_for(option_values(Design, dict(remedies[0])))
        told = listed((option_ref(*change) for change in remedies[0].items()), "and")
        pictured = pictured._replace(found=findings.about([each.sha256 for each in pictured.layers]))
        return designed(adapted, progress, firm, pictured).saying(f"{first_line(error)} So it now has {told}.")
    waiting = [each for each in choices.aside if each.option in INSCRIBED]
    new = Version(replace(saved, jobs=old.jobs), choices.having(aside=aside + waiting, notes=list(saved.notices)))
    if old.draft and old.draft.by_hand and old.origin > 1:
        new = new.saying("The new design has replaced your hand edits. Undo brings them back.")
    return words.carried(version, new)


def drawn(
    choices: Choices,
    files: Files,
    pictured: Pictured,
    profiles: list[Profile],
    findings: Findings,
    firm: Collection[str] = (),
    seed: int | None = None,
) -> tuple[SavedPuzzle, list[Aside]]:
    """With no inscriptions yet. A whimsy that would lie on what is spared gets another place."""
    design, aside = _applied(choices, has_photo=any(each.data for each in pictured.layers)), list[Aside]()
    design = replace(design, seed=seed) if design.seed is None else design
    while True:
        try:
            saved = create(
                design, files, pictured, profiles, findings.progress, int(PIECES.high), findings=findings
            ).saved
        except JigsawError as error:
            if not (eased := _eased(design, error, firm, choices.kind)):
                raise
            design, left_out = eased
            aside += left_out
            continue
        on_heads = {
            each.figure
            for each in (saved.draft.whimsies if saved.draft and saved.guides.keep_outs else ())
            if footprint(each.parts).intersects(saved.guides.keep_out_area)
        }
        entries = tuple(unplaced(each) if split_place(each)[0] in on_heads else each for each in saved.request.whimsies)
        if entries == saved.request.whimsies:
            return saved, aside
        design = replace(design, whimsies=entries)


def profiles_to_suit(choices: Choices, saved: SavedPuzzle | None = None) -> list[Profile]:
    """The usual machines always count, so that the same puzzle can still be cut or printed later."""
    return [*making_of(choices, saved).machines.named, *choose_machines(Fabrication()).named]


def without_aside(version: Version, message: AsideMessage) -> Version:
    """The maker no longer wants it."""
    name, choices = message.option, version.choices
    version = version.having(
        aside=[each for each in choices.aside if (each.option, each.entry) != (name, message.entry)]
    )
    if name == "whimsies":
        return version.pinned()
    if name in declared(Design):
        return version.asking_for(_defaults([name]))
    return version.having(making={key: value for key, value in choices.making.items() if key != name})


def unplaced(entry: str) -> str:
    what, place = split_place(entry)
    return with_place(what) if place else entry


def _defaults(names: Collection[str]) -> dict[str, Any]:
    return {name: declared(Design)[name].default for name in names}


def _applied(choices: Choices, *, has_photo: bool) -> Design:
    """Without what its kind refuses, or what is asked of a photo that is not there."""
    request = Request.of(design := choices.asked)
    changes: dict[str, Any] = {}
    if not has_photo:
        changes = _defaults(
            [*affecting(Design, Affects.PICTURE), "enhance", *["outline"] * request.has_subject_outline]
        )
        changes["spare"] = tuple(entry for entry in request.spare if not needs_photo(entry))
    changes |= _defaults(choices.unused)
    if choices.placed_on != choices.kind:
        changes["whimsies"] = tuple(map(unplaced, request.whimsies))
    return replace(design, **changes)


def _eased(design: Design, error: JigsawError, firm: Collection[str], kind: str) -> tuple[Design, list[Aside]] | None:
    """The design to try next, and what that leaves out."""
    name, reason = error.field or "", first_line(error)
    if name in firm or name not in given(design):
        return None
    if name == "whimsies" and isinstance(error, DesignError):
        return _with_easier_whimsies(design, error, are_the_pieces="pieces" in KINDS[kind].refused(Request.of(design)))
    if name in _NEVER_ASIDE or not (isinstance(error, InputError | UnavailableError) or name == "corner_radius"):
        return None
    return replace(design, **_defaults([name])), [Aside(option=name, reason=reason)]


def _with_easier_whimsies(
    design: Design, error: DesignError, *, are_the_pieces: bool
) -> tuple[Design, list[Aside]] | None:
    """Those that have no room first lose their places. Then a theme has fewer, and only then is one left out."""
    entries, reason = list(Request.of(design).whimsies), first_line(error)
    at_fault = [
        at
        for at, entry in enumerate(entries)
        if not isinstance(error, FigureError) or split_place(entry)[0] == error.what
    ]
    at_fault = at_fault or list(range(len(entries)))
    if placed := [at for at in at_fault if unplaced(entries[at]) != entries[at]]:
        entries[placed[-1]] = unplaced(entries[placed[-1]])
        return replace(design, whimsies=tuple(entries)), []
    if are_the_pieces:
        return None
    for at in at_fault:
        with suppress(InputError):
            if (theme := read_theme_request(entries[at])) and theme.number > 1:
                entries[at] = str(theme._replace(number=int(_FEWER * theme.number)))
                return replace(design, whimsies=tuple(entries)), []
    left_out = Aside(option="whimsies", entry=entries.pop(at_fault[-1]), reason=reason)
    return replace(design, whimsies=tuple(entries)), [left_out]


def _keeping_pieces(version: Version, design: Design, progress: Progress) -> Version | None:
    """With only the joints drawn again, if even those must be. None if the design needs other pieces."""
    saved, seed, files = version.saved, version.saved.plan.seed, version.saved.files
    old, new = (
        replace(each, seed=seed if each.seed is None else each.seed) for each in (saved.request, Request.of(design))
    )
    changed = [name for name in declared(Design) if getattr(old, name) != getattr(new, name)]
    drawn_again = Affects.PIECES | Affects.PICTURE if new.sees_picture else Affects.PIECES
    if saved.draft is None or set(changed) & set(affecting(Design, drawn_again)):
        return None
    if new.has_joints_in_border and ("lock" in changed or (new.is_infinite and set(changed) & {*_OF_JOINTS, "back"})):
        return None  # the border has the old lock in it
    pictured = Pictured.of(saved)
    if (new.enhance or new.zoom != 1) and not pictured.layers:
        return None  # they wait for a photo
    wanted = _plan_for(new, version, progress)
    if wanted.keeps_cuts != saved.plan.keeps_cuts:
        return None  # the drawn borders are to get locks, or to lose them
    # The plan's own focus may have been chosen to keep the faces, so it stays unless another is asked for.
    plan = replace(saved.plan, **{name: getattr(wanted, name) for name in (*_OF_JOINTS, *changed)})
    back = back_of(new, files, plan.repeat or plan.size)
    asked = version.with_saved(
        design=design, plan=plan, back=back, sources=attach_sources(files, (saved.picture, back))
    )
    is_recomposed = "enhance" in changed or (new.is_infinite and pictured.layers and {"focus", "zoom"} & set(changed))
    asked = asked.with_picture_of(recomposed(asked.saved, pictured, progress)) if is_recomposed else asked
    asked = words.carried(version, asked) if "font" in changed else asked
    if all(getattr(plan, name) == getattr(saved.plan, name) for name in _OF_JOINTS):
        return asked
    return asked.after(rejoined(version.revision, plan))


def _plan_for(request: Request, version: Version, progress: Progress) -> Plan:
    saved = version.saved
    subject = Composition(Pictured.of(saved).layers, request, Findings(saved.found, progress), progress).subject
    photo = saved.picture.photo if saved.picture else None
    sources = load_sources(replace(request, spare=()), saved.files, photo, subject)
    return make_plan(request, profiles_to_suit(version.choices, saved), sources)

"""Every sheet and plate that the zip will hold, and what it takes to make them."""

from jigsaw_fab.editor.guards import on_page
from jigsaw_fab.editor.views.forms import Json
from jigsaw_fab.editor.views.paths import area_data, curves_data
from jigsaw_fab.fabricate.arrange.page import Page
from jigsaw_fab.jobs.cutting import cutting_minutes, drawings_of, needed
from jigsaw_fab.jobs.job import Job
from jigsaw_fab.machines.profile import Profile
from jigsaw_fab.options.units import show_size
from jigsaw_fab.wording import counted

_USUAL_SPEED = 15  # mm/s, where a profile has none: a hobby laser in 3 mm plywood. The page names it
_PLASTIC = "#0f6b63"


def sheets(job: Job) -> Json:
    _ = job.paintings  # what cannot be painted is refused now, and not only by the download
    machines = [_cut(job, profile) if profile.cuts else _printed(job, profile) for profile in job.loads]
    return {"machines": machines, "notices": list(map(on_page, job.machines.notices))}


def _cut(job: Job, profile: Profile) -> Json:
    drawings, counts = needed(job, profile, drawings_of(job, profile)), _counts(job, profile)
    shown = [
        _sheet(name, drawing.page, counts, [(layer.color, curves_data(layer.paths)) for layer in drawing.layers])
        for name, drawing in drawings.items()
    ]
    speed = profile.speed or _USUAL_SPEED
    minutes = max(round(cutting_minutes(drawings.values(), speed)), 1)
    time = f"about {minutes:,} min to cut at {speed:g} mm/s" if profile.can.steers and not profile.print_cuts else ""
    return _machine(profile, shown, counted(len(shown), "sheet")) | {"time": time}


def _printed(job: Job, profile: Profile) -> Json:
    counts, shown = _counts(job, profile), []
    for load in job.loads[profile]:
        outlines = curves_data(loop for outline in load.outlines for loop in outline)
        shown.append(_sheet(load.name, load.page, counts, [(_PLASTIC, outlines)]))
    if tray := job.trays.get(profile):
        lines = f"{area_data(tray.outside - tray.pocket)} {curves_data(tray.guides)}"
        shown.append(_sheet(tray.printed_name, tray.page, counts, [(_PLASTIC, lines)]))
    return _machine(profile, shown, counted(len(shown), "plate"))


def _machine(profile: Profile, shown: list[Json], count: str) -> Json:
    bed = f", on a bed of {show_size(*profile.bed)}" if profile.bed else ""
    return {"name": profile.name, "count": count, "stock": f"{profile.thickness:g} mm thick{bed}", "sheets": shown}


def _counts(job: Job, profile: Profile) -> dict[str, str]:
    return {load.name: counted(len(load.tiling.ids), "piece") for load in job.loads[profile]}


def _sheet(name: str, page: Page, counts: dict[str, str], layers: list[tuple[str, str]]) -> Json:
    return {
        "name": name,
        "facts": ", ".join(filter(None, [show_size(page.width, page.height), counts.get(name)])),
        "box": (0, 0, page.width, page.height),
        "layers": [{"color": color, "d": data} for color, data in layers],
    }

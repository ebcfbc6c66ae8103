"""Every sheet and plate that the zip will hold, and what it takes to make them."""

from collections.abc import Sequence

import shapely

from jigsaw_fab.editor.views import Json, area_data, as_address, curves_data
from jigsaw_fab.fabricate.nest.sheets import Placement, Sheet
from jigsaw_fab.geometry.areas import transformed
from jigsaw_fab.geometry.polylines import to_polygon
from jigsaw_fab.jobs.estimates import machine_report
from jigsaw_fab.jobs.job import Job
from jigsaw_fab.jobs.machine_job import MachineJob
from jigsaw_fab.jobs.outputs import Output
from jigsaw_fab.jobs.report import material_in_words, price_in_words, work_in_words
from jigsaw_fab.messages import counted
from jigsaw_fab.options.units import show_size

_PLASTIC = "#0f6b63"
_PREVIEW_PX = 900


def efforts(job: Job) -> list[Json]:
    """For each machine, with the settings that its files will have."""
    return list(map(_effort, job.works))


def sheets(job: Job) -> Json:
    return {"machines": list(map(_machine, job.works)), "others": _pictured(job.outputs)}


def _effort(work: MachineJob) -> Json:
    report, profile = machine_report(work), work.profile
    fit = [f"kerf {profile.kerf:g} mm"] * profile.can.steers
    fit += [f"gap {profile.gap:g} mm"] * (profile.spread or not profile.cuts)
    return {
        "name": profile.name,
        "count": counted(len(work.sheets), "sheet" if profile.cuts else "plate"),
        "time": work_in_words(report),
        "price": price_in_words(report),
        "stock": ", ".join([material_in_words(report), *fit]),
    }


def _machine(work: MachineJob) -> Json:
    return {
        "sheets": [_sheet(output, output.sheet) for output in work.outputs if output.sheet],
        "others": _pictured(work.outputs),
    }


def _sheet(output: Output, sheet: Sheet) -> Json:
    page, drawing = sheet.page, output.drawing
    pieces = sum(len(each.pieces) for each in sheet.placements if each.part.is_puzzle)
    count = counted(pieces, "piece") if pieces and not output.is_underside else None
    layers = [(layer.color, curves_data(layer.paths)) for layer in drawing.layers] if drawing else []
    layers += [] if drawing else [(_PLASTIC, _from_above(placement)) for placement in sheet.placements]
    return {
        "name": output.name,
        "facts": ", ".join(filter(None, [show_size(*sheet.stock), count])),
        "box": (0, 0, page.width, page.height),
        "layers": [{"color": color, "d": data} for color, data in layers],
        "picture": as_address(drawing.picture.convert("L"), _PREVIEW_PX) if drawing and drawing.picture else None,
    }


def _from_above(placement: Placement) -> str:
    part, outlines = placement.part, curves_data(loop for outline in placement.outlines for loop in outline)
    sunk = shapely.Polygon() if placement.lies_apart else part.pockets[0].area if part.pockets else part.engraved.front
    on_page = transformed(sunk & to_polygon(placement.tiling.outline), *placement.poses[0])
    return f"{outlines} {area_data(on_page)}".strip()


def _pictured(outputs: Sequence[Output]) -> list[Json]:
    return [
        {
            "name": output.name,
            "picture": as_address(output.thumbnail(_PREVIEW_PX), _PREVIEW_PX),
            "facts": output.caption,
        }
        for output in outputs
        if output.thumbnail
    ]

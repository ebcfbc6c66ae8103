"""Every sheet and plate that the zip will hold, and what it takes to make them."""

import base64
import io
from dataclasses import replace

from PIL import Image, ImageOps

from jigsaw_fab.editor.guards import on_page
from jigsaw_fab.editor.views.forms import Json
from jigsaw_fab.editor.views.paths import area_data, curves_data
from jigsaw_fab.fabricate.arrange.page import Page
from jigsaw_fab.fabricate.cut.drawing import Drawing
from jigsaw_fab.fabricate.paper.direct import ink_sheet
from jigsaw_fab.jobs.cutting import drawings_of
from jigsaw_fab.jobs.job import Job
from jigsaw_fab.jobs.machine_files import machine_report
from jigsaw_fab.jobs.packaging import order_of
from jigsaw_fab.jobs.previews import preview_of
from jigsaw_fab.jobs.quotes import material_in_words, work_in_words
from jigsaw_fab.machines.profile import Profile
from jigsaw_fab.options.fabrication import ENGRAVE, LITHOPHANE, UV
from jigsaw_fab.options.units import show_size
from jigsaw_fab.wording import counted

_PLASTIC = "#0f6b63"
_INK_DENSITY = 4  # pixels to a millimetre
_PREVIEW_PX, _JPEG_QUALITY = 900, 85


def sheets(job: Job) -> Json:
    _ = job.paintings  # what cannot be painted is refused now, and not only by the download
    return {
        "machines": [_cut(job, profile) if profile.cuts else _printed(job, profile) for profile in job.loads],
        "packaging": _packaging(job) if job.options.packaging else [],
        "notices": list(map(on_page, job.machines.notices)),
    }


def _cut(job: Job, profile: Profile) -> Json:
    drawings, counts = drawings_of(job, profile), _counts(job, profile)
    pictures = {name: drawing.picture.convert("L") for name, drawing in drawings.items() if drawing.picture}
    if profile.picture == UV:
        raster = replace(job.sides[0], density=_INK_DENSITY).raster
        pictures = {load.name: ink_sheet(load, raster).color for load in job.loads[profile]}
    shown = [
        _sheet(name, drawing.page, counts, [(layer.color, curves_data(layer.paths)) for layer in drawing.layers])
        | {"picture": _as_address(pictures[name]) if name in pictures and not drawing.profile.mirror_cut else None}
        for name, drawing in drawings.items()
    ]
    return _machine(job, profile, shown, list(drawings.values()))


def _printed(job: Job, profile: Profile) -> Json:
    counts, shown = _counts(job, profile), []
    for load in job.loads[profile]:
        outlines = curves_data(loop for outline in load.outlines for loop in outline)
        shown.append(_sheet(load.name, load.page, counts, [(_PLASTIC, outlines)]))
    if tray := job.trays.get(profile):
        lines = f"{area_data(tray.outside - tray.pocket)} {curves_data(tray.guides)}"
        shown.append(_sheet(tray.printed_name, tray.page, counts, [(_PLASTIC, lines)]))
    return _machine(job, profile, shown, [])


def _machine(job: Job, profile: Profile, shown: list[Json], drawings: list[Drawing]) -> Json:
    report, is_changed = machine_report(job, profile, drawings, []), profile.picture in (ENGRAVE, LITHOPHANE)
    return {
        "name": profile.name,
        "count": counted(len(report.sheets_mm), "sheet" if profile.cuts else "plate"),
        "time": work_in_words(report),
        "stock": material_in_words(report),
        "look": _as_address(preview_of(job, profile, _PREVIEW_PX)) if is_changed or profile in job.paintings else None,
        "sheets": shown,
    }


def _packaging(job: Job) -> list[Json]:
    order = order_of(job, _PREVIEW_PX)
    picture, lid = _as_address(order.picture), f"{counted(order.pieces, 'piece')}. {order.box_line}. {order.warning}"
    return [
        {"name": "poster", "picture": picture, "facts": f"At true size: {order.measures}"},
        {"name": "lid", "picture": picture, "facts": lid},
        {"name": "proof", "picture": _as_address(order.sides[0]), "facts": "For the customer to approve"},
    ]


def _as_address(image: Image.Image) -> str:
    small = ImageOps.contain(image, (_PREVIEW_PX, _PREVIEW_PX)).convert("RGBA")
    on_white = Image.alpha_composite(Image.new("RGBA", small.size, "white"), small).convert("RGB")
    on_white.save(jpeg := io.BytesIO(), "JPEG", quality=_JPEG_QUALITY)
    return f"data:image/jpeg;base64,{base64.b64encode(jpeg.getvalue()).decode()}"


def _counts(job: Job, profile: Profile) -> dict[str, str]:
    return {load.name: counted(len(load.tiling.ids), "piece") for load in job.loads[profile]}


def _sheet(name: str, page: Page, counts: dict[str, str], layers: list[tuple[str, str]]) -> Json:
    return {
        "name": name,
        "facts": ", ".join(filter(None, [show_size(page.width, page.height), counts.get(name)])),
        "box": (0, 0, page.width, page.height),
        "layers": [{"color": color, "d": data} for color, data in layers],
    }

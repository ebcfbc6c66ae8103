"""Picking the subject that the puzzle is cut out as, and brushing parts of the photo in and out of that."""

import numpy as np
import shapely

from jigsaw_fab.artwork.photos.findings import subject_key
from jigsaw_fab.editor.changes.redesign import designed
from jigsaw_fab.editor.messages import SubjectMessage
from jigsaw_fab.editor.version import Version
from jigsaw_fab.errors import InputError
from jigsaw_fab.geometry.areas import polygons_of
from jigsaw_fab.geometry.polylines import to_xy
from jigsaw_fab.jobs.creation import Pictured
from jigsaw_fab.options.design import SUBJECT
from jigsaw_fab.options.values import with_place
from jigsaw_fab.progress import Progress

_SPECK = 0.01  # of the subject: a smaller part that brushing has left goes too


def changed(version: Version, message: SubjectMessage, progress: Progress) -> Version:
    picture, pictured, request = version.picture, Pictured.of(version.saved), version.saved.request
    if picture is None or len(pictured.layers) != 1:
        raise InputError("A cut-out needs one photo.")
    stroke = np.array([picture.to_shares(complex(*point)) for point in message.stroke])
    if message.action == "pick":
        if not (0 <= stroke[0].real <= 1 and 0 <= stroke[0].imag <= 1):
            raise InputError("Click on the photo.")
        outline = with_place(SUBJECT, f"{100 * stroke[0].real:.1f}%,{100 * stroke[0].imag:.1f}%")
        picked = version.asking_for({"outline": outline, "zoom": 1})
        return designed(picked, progress, firm=["outline"], may_adapt=True)
    key = subject_key(pictured.layers[0].sha256, request.subject_point)
    if not (request.has_subject_outline and key in pictured.found):
        raise InputError("Pick the subject first.")
    left, bottom, right, top = picture.bounds
    sides, [[subject]] = (right - left, top - bottom), pictured.found[key]
    line = shapely.LineString(to_xy(np.append(stroke, stroke[-1])) * sides)
    brushed = shapely.transform(line.buffer(message.radius), lambda xy: xy / sides) & shapely.box(0, 0, 1, 1)
    area = subject | brushed if message.action == "add" else subject - brushed
    if not (parts := [part for part in polygons_of(area) if part.area > _SPECK * subject.area]):
        raise InputError("That would leave nothing of the subject.")
    found = {**pictured.found, key: ((shapely.MultiPolygon(parts),),)}
    return designed(version, progress, firm=["outline"], pictured=pictured._replace(found=found))

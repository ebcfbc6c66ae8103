"""Where the faces are in a photo, and their eyes and mouths."""

from typing import NamedTuple

import cv2
import numpy as np
import shapely
from PIL import Image, ImageOps

from jigsaw_fab.artwork.photos.heads import Head, oval
from jigsaw_fab.geometry.polylines import to_xy
from jigsaw_fab.messages import option_ref, typed_or_shown
from jigsaw_fab.pretrained.models import Model

# The detector sees faces of about 10 to 300 pixels, so it looks twice: for a crowd, and for a close-up.
_LOOKS_PX = 1280, 384
_LEAST_SCORE = 0.7
_SAME_FACE = 0.3  # the overlap of two boxes, over their union
_BORDER = 0.15  # of the longer side, round the second look: a face that fills the frame is found only with one

# In spans of a face, which is about the distance between its eyes. They allow for the detector's error.
_EYE, _LIPS, _LIPS_DROP = (0.76, 0.58), 0.37, 0.14  # a laugh opens downward
_LIPS_LENGTH = 0.62  # of the way between its corners, as the allowance reaches past both
_SPAN_OVER_DROP = 0.85  # of the way from eyes to mouth: a face in profile has its eyes close together
_HEAD, _HEAD_RISE = 1.45, 0.12  # of a face's box, with its hair

DETECTOR = Model(
    repository="opencv/face_detection_yunet",
    revision="3cc26e7f1014a5ee5d74a42acee58bafc9d0a310",
    file="face_detection_yunet_2023mar.onnx",
    sha256="8f2383e4dd3cfbb4553ea8718107fc0423210dc964f9f4280604804ed2552fa4",
    purpose="Finding faces",
    otherwise=typed_or_shown(
        f"Or name each place with {option_ref('spare', 'X,Y,SIZE')}, which needs no file.",
        "Or mark each face with the Keep whole tool.",
    ),
    field="spare",
)


class Face(NamedTuple):
    """In the photo's pixels, as x + iy from its top left."""

    middle: complex
    width: float
    height: float
    eyes: tuple[complex, complex]
    mouth: tuple[complex, complex]  # its corners


def find_faces(image: Image.Image) -> tuple[Face, ...]:
    if logging := getattr(cv2.utils, "logging", None):  # OpenCV 5 has this, and warns of its engine as a model loads
        logging.setLogLevel(logging.LOG_LEVEL_ERROR)
    model, none = np.frombuffer(DETECTOR.path().read_bytes(), np.uint8), np.empty(0, np.uint8)
    detector = cv2.FaceDetectorYN.create("onnx", model, none, (_LOOKS_PX[0],) * 2, _LEAST_SCORE)
    fine, coarse = _LOOKS_PX
    rows = np.concatenate([_look(detector, image, fine, 0), _look(detector, image, coarse, round(_BORDER * coarse))])
    kept = cv2.dnn.NMSBoxes(rows[:, :4].tolist(), rows[:, -1].tolist(), _LEAST_SCORE, _SAME_FACE)
    return tuple(_face(rows[index]) for index in sorted(kept, key=lambda index: rows[index, 0]))


def head_of(face: Face) -> Head:
    drop = sum(face.mouth) / 2 - sum(face.eyes) / 2
    down = complex(np.exp(1j * np.angle(drop)))
    span = max(abs(face.eyes[1] - face.eyes[0]), _SPAN_OVER_DROP * abs(drop))
    eyes = [oval(eye, *_EYE, span * 1j * down) for eye in face.eyes]
    middle, half = sum(face.mouth) / 2 + _LIPS_DROP * span * down, _LIPS_LENGTH * (face.mouth[1] - face.mouth[0]) / 2
    lips = shapely.LineString(to_xy(middle + np.array([-half, half]))).buffer(_LIPS * span, quad_segs=6)
    whole = oval(face.middle - _HEAD_RISE * face.height * down, face.width, face.height, _HEAD)
    return Head(oval(face.middle, face.width, face.height), whole, (*eyes, lips))


def _look(detector: cv2.FaceDetectorYN, image: Image.Image, pixels: int, border: int) -> np.ndarray:
    """A row for each face: its box, five points and a score."""
    scale = pixels / max(image.size)
    size = max(1, round(image.width * scale)), max(1, round(image.height * scale))
    seen = ImageOps.expand(image.resize(size, Image.Resampling.BILINEAR, reducing_gap=2).convert("RGB"), border, "grey")
    detector.setInputSize(seen.size)
    _, found = detector.detect(np.ascontiguousarray(np.asarray(seen)[..., ::-1]))
    rows = np.empty((0, 15)) if found is None else found.astype(float)
    rows[:, [0, 1, *range(4, 14)]] -= border
    rows[:, :-1] /= scale
    return rows


def _face(row: np.ndarray) -> Face:
    corner, size, right_eye, left_eye, _, *mouth = row[:-1].view(complex).tolist()
    return Face(corner + size / 2, size.real, size.imag, (right_eye, left_eye), (mouth[0], mouth[1]))

"""A folder's report keeps the puzzle's survey, so that an export need not measure the same shapes again."""

import hashlib
import json
from pathlib import Path

from pydantic import TypeAdapter

from jigsaw_fab import measure
from jigsaw_fab.design.rules import own_limits
from jigsaw_fab.jobs.earlier_jobs import REPORT_FILE
from jigsaw_fab.kernels.build import source_text
from jigsaw_fab.measure.survey import Survey
from jigsaw_fab.storage.saved_puzzle import SavedPuzzle


def survey_entry(saved: SavedPuzzle, survey: Survey) -> dict[str, str]:
    """For the report."""
    text = TypeAdapter(Survey).dump_json(survey).decode()
    return {} if survey.faults else {"survey": f"{_seal(saved, text)} {text}"}


def known_survey(saved: SavedPuzzle, folder: Path) -> Survey | None:
    try:
        seal, text = json.loads((folder / REPORT_FILE).read_bytes())["survey"].split(" ", 1)
        return TypeAdapter(Survey).validate_json(text) if seal == _seal(saved, text) else None
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return None


def _seal(saved: SavedPuzzle, survey: str) -> str:
    """Any change breaks it: to the shapes, their limits, the result, or the way that they are measured."""
    sides = [edge[1:] for edge in saved.tiling.edges]
    facts = repr((sides, saved.tiling.ids, own_limits(saved.plan), survey, source_text())).encode()
    methods = (path.read_bytes() for path in sorted(Path(measure.__file__).parent.glob("*.py")))
    return hashlib.sha256(b"".join([saved.tiling.to_bytes(), facts, *methods])).hexdigest()[:16]

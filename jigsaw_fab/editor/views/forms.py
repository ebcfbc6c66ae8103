"""The declared options, as the page needs them to build its forms and to fill them in."""

from typing import Any

from jigsaw_fab.editor.messages import page_options
from jigsaw_fab.editor.views import Json
from jigsaw_fab.editor.wording import on_page
from jigsaw_fab.options.commands import CheckOptions
from jigsaw_fab.options.declaration import Option, Usual, declared, given
from jigsaw_fab.options.design import SUBJECT, Design, is_subject
from jigsaw_fab.options.fabrication import Fabrication
from jigsaw_fab.options.values import Choice, File, Number, Position, Switch, ValueType

UPLOADED = [name for name, each in declared(Design).items() if isinstance(each.type, File) and not each.type.repeats]
"""The options whose value is one file."""

_SHOWN_OTHERWISE: dict[type, tuple[str, ...]] = {
    Design: ("whimsies", "engrave", "engrave_back", "spare", "caption"),
    Fabrication: ("profiles", "shop"),
    CheckOptions: ("profile", "picture", "force"),
}


def fields() -> Json:
    """Whimsies, engraving, spared places and machines have controls of their own."""
    records = {"design": Design, "fabrication": Fabrication, "check": CheckOptions}
    return {
        form: [_field(each) for each in page_options(record).values() if each.name not in _SHOWN_OTHERWISE[record]]
        for form, record in records.items()
    }


def typed_values(record: Design | Fabrication) -> Json:
    """The options that were given, as a maker would type them."""
    options = declared(type(record))
    return {name: _typed(value, options[name].type) for name, value in given(record).items()}


def typed_design(request: Design) -> Json:
    """With a drawing, a default is a choice of its own."""
    overruled = [name for name, each in declared(Design).items() if request.cuts and isinstance(each.default, Usual)]
    cut_out = {"outline": SUBJECT} if is_subject(str(request.outline)) else {}  # its point is picked by a click
    return dict.fromkeys(overruled, "") | typed_values(request) | cut_out


def _field(option: Option) -> Json:
    value_type = option.type
    return {
        "help": on_page(option.help),
        **{key: getattr(option, key) for key in ("name", "label", "group", "leading")},
        "otherwise": option.words.get(option.usual, option.usual),
        "words": option.words,
        "control": _control(option),
        "unit": value_type.unit,
        "range": value_type.range,
        "choices": list(value_type.choices),
        "default": _typed(option.default, value_type),
        "isOverruled": isinstance(option.default, Usual),
        "bounds": (value_type.low, value_type.high) if isinstance(value_type, Number) else None,
        "endings": list(value_type.endings) if isinstance(value_type, File) else [],
    }


def _control(option: Option) -> str:
    if option.pictured:
        return "pictures"
    if isinstance(option.type, Switch):
        return "yes-no" if option.otherwise else "tick"
    if type(option.type) is Number and option.default is not None:
        return "slider"
    return "choice" if isinstance(option.type, Choice | File) else "text"


def _typed(value: Any, value_type: ValueType) -> Any:
    if isinstance(value, bool) or value is None:
        return value
    if isinstance(value, tuple | list):
        between = ", " if value_type.repeats or isinstance(value_type, Position | Number) else " x "
        return between.join(_typed(part, value_type) for part in value)
    return f"{value:.12g}" if isinstance(value, float) else str(value)

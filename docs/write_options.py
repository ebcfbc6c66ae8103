"""Write options.md from the declarations. Run it as `python docs/write_options.py` after changing an option."""

from pathlib import Path

from jigsaw_fab.messages import with_option_names
from jigsaw_fab.options.commands import (
    CalibrateOptions,
    CheckOptions,
    Destination,
    EditOptions,
    ExportOptions,
    ReplaceOptions,
)
from jigsaw_fab.options.declaration import Option, declared
from jigsaw_fab.options.design import Design
from jigsaw_fab.options.fabrication import Fabrication
from jigsaw_fab.options.names import as_flag
from jigsaw_fab.options.values import Switch

HEAD = """# Options

`docs/write_options.py` writes this page from the code. In Python, `--knob-size` is `knob_size`.
Any other name is in brackets. Unless a default is given, a machine's option follows its profile.
"""
SECTIONS = {
    "Design: `make`": Design,
    "Fabrication: `make`, `export` and `replace`": Fabrication,
    "Where files go: `make`, `export`, `calibrate`, `solve` and `replace`": Destination,
    "`export`": ExportOptions,
    "`check`": CheckOptions,
    "`calibrate`": CalibrateOptions,
    "`replace`": ReplaceOptions,
    "`edit`": EditOptions,
}


def row(option: Option) -> str:
    kind = option.type
    flag = option.flag if isinstance(kind, Switch) else f"{option.flag} {kind.placeholder}"
    name = f" (`{option.name}`)" * (option.name != option.flag[2:].replace("-", "_"))
    values = "[The figures](figures.md)" if option.name == "whimsies" else kind.range
    usual = f"default {option.usual}" if option.usual not in ("", "the machine's") else ""
    facts = "; ".join(filter(None, (values, "repeatable" * kind.repeats, usual)))
    return f"- `{flag}`{name}: {with_option_names(option.help, as_flag)}" + f" *{facts}*" * bool(facts)


def page() -> str:
    lines = [HEAD]
    for title, record in SECTIONS.items():
        options = list(declared(record).values())
        groups = [option.group for option in options]
        options.sort(key=lambda option: groups.index(option.group))
        lines += [f"## {title}\n", *map(row, options), ""]
    return "\n".join(lines)


if __name__ == "__main__":
    Path(__file__).with_name("options.md").write_text(page(), encoding="utf-8")

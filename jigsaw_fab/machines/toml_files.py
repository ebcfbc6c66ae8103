"""Settings in TOML, as people type and save them."""

import re
import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import charset_normalizer

from jigsaw_fab.errors import InputError, suggest
from jigsaw_fab.files import read_file

_LARGEST_FILE = 100_000  # bytes
_TYPING_SLIPS = {
    r"=\s*\d+,\d": "Write a decimal point, not a decimal comma.",
    "[\u201c\u201d\u2018\u2019]": 'Use straight quotes ("), not curly ones.',
    r'"[^"]*\\': "Write a path with / or in 'single quotes'.",
    r"=\s*(?i:true|false|yes|no|on|off)\s*(#|$)": "Write true or false, in small letters.",
    r"=\s*[^\s\"'\[]*[a-zA-Z]": 'Put a word, or a length with a unit, in "quotes".',
}


def toml_text(path: Path, what: str = "profile") -> str:
    data = read_file(path, what, _LARGEST_FILE)
    text = charset_normalizer.from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1).best()
    if text is None and b"\0" in data:
        raise InputError(f"{path} is not a {what}, which is a TOML text file.")
    # Keys and numbers are the same in every code page, and a comment need not be understood.
    return data.decode(errors="replace") if text is None else str(text)


def read_toml(path: Path, what: str, keys: Sequence[str]) -> dict[str, Any]:
    lines = toml_text(path, what).replace("\N{NO-BREAK SPACE}", " ").splitlines()
    try:
        values = tomllib.loads("\n".join(lines) + "\n")
    except tomllib.TOMLDecodeError as error:
        number = re.search(r"line (\d+)", str(error))
        line = lines[int(number[1]) - 1].strip()[:100] if number else ""
        hint = next((hint for slip, hint in _TYPING_SLIPS.items() if re.search(slip, line)), "")
        shown = f"\n    {line}" if line.isprintable() else ""
        raise InputError(f"The {what} {path} is not valid TOML: {error}.{shown}\n{hint}".strip()) from error
    except (ValueError, RecursionError) as error:
        raise InputError(f"The {what} {path} has a value that is far too long. Shorten it.") from error
    for key, value in values.items():
        if "\N{REPLACEMENT CHARACTER}" in f"{key}{value}":
            raise InputError(f"The {what} {path} has letters in an unknown encoding, at '{key}'. Save it as UTF-8.")
        if key not in keys:
            raise InputError(f"The {what} {path} has an unknown key '{key}'. {suggest(key, keys)}")
    return values

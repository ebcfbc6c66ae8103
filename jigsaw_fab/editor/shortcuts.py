"""An icon that starts the editor, in the form that each system has for one."""

import io
import os
import plistlib
import re
import shlex
import subprocess
import sys
from contextlib import suppress
from importlib.resources import files
from pathlib import Path

import platformdirs
import resvg_py
from PIL import Image

from jigsaw_fab.errors import OutputError

_NAME, _PURPOSE = "jigsaw-fab", "Turn a photo into a jigsaw puzzle"
_ARGUMENTS = ("-P", "-m", "jigsaw_fab.editor.launcher")
_ICON_PX = 512
# Paths come by the environment, so that none is read as script.
_WINDOWS_SCRIPT = """
$ErrorActionPreference = 'Stop'; [Console]::OutputEncoding = [Text.Encoding]::UTF8
foreach ($place in 'Programs', 'Desktop') {
    $path = Join-Path ([Environment]::GetFolderPath($place)) 'jigsaw-fab.lnk'
    $link = (New-Object -ComObject WScript.Shell).CreateShortcut($path)
    $link.TargetPath = $env:TARGET; $link.Arguments = $env:ARGUMENTS; $link.IconLocation = $env:ICON
    $link.Save(); $path
}
"""


def shortcut() -> tuple[Path, ...]:
    """Put an icon that opens the editor among the user's applications. Gives what was written: delete it to undo."""
    mark = files("jigsaw_fab.editor").joinpath("static/mark.svg").read_text("utf-8")
    icon = Image.open(io.BytesIO(resvg_py.svg_to_bytes(svg_string=mark, width=_ICON_PX, height=_ICON_PX)))
    try:
        return tuple({"win32": _windows_links, "darwin": _mac_app}.get(sys.platform, _desktop_entries)(icon))
    except (OSError, subprocess.CalledProcessError) as error:
        raise OutputError(f"The icon cannot be made: {error}\nStart the editor with jigsaw-fab edit.") from error


def _desktop_entries(icon: Image.Image) -> list[Path]:
    command = " ".join('"' + re.sub(r'(["`$\\])', r"\\\1", word) + '"' for word in (sys.executable, *_ARGUMENTS))
    keys = {"Type": "Application", "Name": _NAME, "Comment": _PURPOSE, "Exec": command.replace("%", "%%")}
    keys |= {"Icon": str(_saved(icon, "png")), "Terminal": "false", "Categories": "Graphics;"}
    entry = "[Desktop Entry]\n" + "".join(f"{key}={value}\n" for key, value in keys.items()).replace("\\", "\\\\")
    folders = [platformdirs.user_data_path("applications"), *filter(Path.is_dir, [platformdirs.user_desktop_path()])]
    paths = [_program(folder / f"{_NAME}.desktop", entry) for folder in folders]
    for path in paths[1:]:
        with suppress(FileNotFoundError):  # GNOME's desktop starts only what is marked so
            subprocess.run(["gio", "set", str(path), "metadata::trusted", "true"], capture_output=True)
    return paths


def _mac_app(icon: Image.Image) -> list[Path]:
    contents = Path.home() / "Applications" / f"{_NAME}.app" / "Contents"
    # The app ends at once, or a second click would not start it again.
    _program(contents / "MacOS" / _NAME, f"#!/bin/sh\nnohup {shlex.join((sys.executable, *_ARGUMENTS))} >/dev/null &\n")
    (contents / "Resources").mkdir(exist_ok=True)
    icon.save(contents / "Resources/icon.icns")
    keys = {
        "Name": _NAME,
        "Executable": _NAME,
        "Identifier": f"local.{_NAME}",
        "IconFile": "icon",
        "PackageType": "APPL",
    }
    (contents / "Info.plist").write_bytes(plistlib.dumps({f"CFBundle{key}": value for key, value in keys.items()}))
    return [contents.parent]


def _windows_links(icon: Image.Image) -> list[Path]:
    target = Path(sys.executable).with_name("pythonw.exe")  # it opens no console
    given = {"TARGET": str(target), "ARGUMENTS": " ".join(_ARGUMENTS), "ICON": str(_saved(icon, "ico"))}
    command = ["powershell", "-NoProfile", "-Command", _WINDOWS_SCRIPT]
    done = subprocess.run(command, env=os.environ | given, check=True, capture_output=True, encoding="utf-8-sig")
    return [Path(line) for line in done.stdout.splitlines()]


def _saved(icon: Image.Image, ending: str) -> Path:
    icon.save(path := platformdirs.user_data_path(_NAME, appauthor=False, ensure_exists=True) / f"icon.{ending}")
    return path


def _program(path: Path, text: str) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, "utf-8")
    path.chmod(0o755)
    return path

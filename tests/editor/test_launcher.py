"""The icon, and the editor that it starts."""

import configparser
import os
import plistlib
import shlex
import subprocess
import sys
import time
import urllib.request
from pathlib import Path

import pytest
from PIL import Image

import jigsaw_fab
from jigsaw_fab.editor import launcher

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it moves the home folder as Linux does")


@pytest.fixture
def home(tmp_path, monkeypatch):
    """With a browser that notes what it is asked to open."""
    (home := tmp_path / "Zoë's 100% home").mkdir()
    (browser := tmp_path / "browser").write_text(f'#!/bin/sh\necho "$1" >> {tmp_path}/opened\n')
    browser.chmod(0o755)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("BROWSER", str(browser))
    for name in [name for name in os.environ if name.startswith("XDG_")]:
        monkeypatch.delenv(name)
    return home


def opened(home, count):
    notes = home.parent / "opened"
    for _ in range(600):
        if notes.exists() and len(lines := notes.read_text().split()) >= count:
            return lines
        time.sleep(0.1)
    pytest.fail("No page was opened.")


def test_the_icon_opens_one_editor_and_keeps_its_work_in_documents(home, run):
    (home / "Desktop").mkdir()
    status, out, _ = run("shortcut")
    assert (status, str(home / "Documents/Jigsaws") in out) == (0, True)
    entry = configparser.ConfigParser(interpolation=None)
    assert (
        len(entry.read([home / ".local/share/applications/jigsaw-fab.desktop", home / "Desktop/jigsaw-fab.desktop"]))
        == 2
    )
    assert Image.open(entry["Desktop Entry"]["Icon"]).size == (512, 512)
    command = shlex.split(entry["Desktop Entry"]["Exec"])
    with subprocess.Popen(command, cwd="/") as first:
        try:
            opened(home, 1)
            subprocess.run(command, cwd="/", check=True, timeout=90)
            address, again = opened(home, 2)
            assert address == again
            assert b"jigsaw-fab" in urllib.request.urlopen(address).read()
            assert [each.name for each in (home / "Documents/Jigsaws/out").iterdir()] == ["editor-new"]
        finally:
            first.terminate()


def test_an_editor_with_no_page_stops(home, monkeypatch):
    monkeypatch.setattr(launcher, "_IDLE", 0.1)
    monkeypatch.setattr("webbrowser.open", (addresses := []).append)
    launcher.main()
    assert addresses[0].startswith("http://127.0.0.1:")


def test_an_editor_that_cannot_start_shows_why(home, monkeypatch):
    (folder := home / "Documents/Jigsaws").mkdir(parents=True)
    (folder / "out").write_text("in the way")
    monkeypatch.setattr("webbrowser.open", (addresses := []).append)
    with pytest.raises(SystemExit):
        launcher.main()
    assert addresses == [(folder / "editor-log.txt").as_uri()]
    assert "out" in (folder / "editor-log.txt").read_text()


def test_the_mac_app_is_a_whole_bundle(home, monkeypatch):
    make = jigsaw_fab.shortcut
    monkeypatch.setattr(sys, "platform", "darwin")
    [app] = make()
    keys = plistlib.loads((app / "Contents/Info.plist").read_bytes())
    assert os.access(script := app / "Contents/MacOS" / keys["CFBundleExecutable"], os.X_OK)
    assert Path(shlex.split(script.read_text().splitlines()[1])[1]).exists()
    assert Image.open(app / f"Contents/Resources/{keys['CFBundleIconFile']}.icns").format == "ICNS"

"""Bad input is refused briefly and changes nothing; awkward but ordinary input works."""

import io
import json
import os
import shlex
import shutil
import signal
import struct
import subprocess
import sys
import tracemalloc
import zipfile
import zlib
from contextlib import suppress
from pathlib import Path
from xml.etree import ElementTree

import ezdxf
import pytest
from PIL import Image

from jigsaw_fab import Design, JigsawError, check
from jigsaw_fab.api import make as making
from jigsaw_fab.artwork.photos.photo import decode_photo
from jigsaw_fab.artwork.svg.lines import read_svg
from jigsaw_fab.jobs import delivery
from tests.making import made

MAKE = "make --grid 3x2 --formats svg"
LONG = "é" * 200
FRAME = '<rect id="g0" width="40" height="20"/>'


def svg(body):
    return f'<svg width="60mm" height="40mm" viewBox="0 0 60 40">{body}</svg>'


def clones(levels):
    return "".join(f'<g id="g{n + 1}">' + f'<use href="#g{n}"/>' * 10 + "</g>" for n in range(levels))


def dxf(levels=0):
    document = ezdxf.new(units=ezdxf.units.MM)
    document.blocks.new("b0").add_circle((20, 10), 4.25)
    for level in range(levels):
        block = document.blocks.new(f"b{level + 1}")
        for _ in range(10):
            block.add_blockref(f"b{level}", (0, 0))
    document.modelspace().add_blockref(f"b{levels}", (0, 0))
    document.modelspace().add_lwpolyline([(0, 0), (40.5, 0), (40.5, 20), (0, 20)], close=True)
    return document


def dxf_text(levels=0):
    dxf(levels).write(text := io.StringIO())
    return text.getvalue()


def png_header(side):
    chunks = (b"IHDR" + struct.pack(">IIBBBBB", side, side, 8, 2, 0, 0, 0), b"IDAT")
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks
    )


def contents(folder=Path()):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.fixture(scope="module")
def files(tmp_path_factory, position_photo):
    folder = tmp_path_factory.mktemp("bad")
    made(folder / "good", None, Design(grid="3x2", seed=1), formats="svg")
    saved, drawing = (folder / "good/puzzle.json").read_text(), dxf_text()
    texts = {
        **dict.fromkeys(["empty.jpg", "empty.json", "empty.svg"], ""),
        "half.json": saved[:900],
        "later.json": saved.replace('"version": 3', '"version": 4'),
        "tiny.json": saved.replace("[75.0, 50.0]", "[75.0, 1e-300]"),
        "window.json": saved.replace('"window": null', '"window": [0, 0, 0, 0]'),
        "a.toml": 'extends = "b.toml"',
        "b.toml": 'extends = "a.toml"',
        "...toml": 'kind = "laser"',
        "notepad.toml.txt": 'kind = "laser"',
        "far.svg": svg('<path stroke="red" d="M0 0H1e150V9Z"/>'),
        "wide.svg": svg('<path stroke="red" stroke-width="1e300" d="M0 0H9V9Z"/>'),
        "paths.svg": svg(f'<path id="g0" d="M0 0{"l1 1" * 5000}"/>{clones(4)}'),
        "clips.svg": svg(f'<clipPath id="c">{FRAME * 500}</clipPath>' + '<g clip-path="url(#c)"/>' * 500),
        "blocks.dxf": dxf_text(8),
        "nan.dxf": drawing.replace("4.25", "nan"),
        "comma.dxf": drawing.replace("40.5", "40,5"),
        "half.dxf": drawing[: drawing.index("40.5")],
    }
    for name, text in texts.items():
        (folder / name).write_text(text)
    for name in ("photo.png", "photo.dxf", "photo.toml"):
        shutil.copy(position_photo, folder / name)
    (folder / "half.png").write_bytes(position_photo.read_bytes()[:900])
    (folder / "vast.png").write_bytes(png_header(20_001))
    return folder


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        (f"{MAKE} vast.png", "400 megapixels"),
        (f"{MAKE} good", "not its folder"),
        (f"{MAKE} --min-wall 1e300", "at most"),
        (f"{MAKE} --irregularity nan", "from 0 to 1"),
        (f"{MAKE} --knob-size big", "'big' is not a number"),
        (f"{MAKE} --out photo.png/inside", "another --out"),
        (f"{MAKE} --out {LONG}", "another --out"),
        (f"{MAKE} --outline {LONG}", "not known"),
        (f"{MAKE} --whimsy {LONG}", "no figure"),
        (f"{MAKE} --profile {LONG}", "no profile"),
        (f"{MAKE} --profile ~nobody-here.toml", "no profile"),
        (f"{MAKE} --profile a.toml", "a.toml extends b.toml extends a.toml"),
        (f"{MAKE} --profile ...toml", "needs a name"),
        (f"{MAKE} --profile notepad.toml", "Remove the .txt"),
        ("make --pieces 1,5", "not a whole number"),
        ("make --pieces 100,001", "100,000"),
        ("make --size 10000x10000", "160,000 pieces"),
        ("make --outline empty.svg", "not an SVG"),
        ("make --outline far.svg", "km"),
        ("make --whimsy wide.svg", "km"),
        ("export empty.json", "not a saved puzzle"),
        ("export later.json", "Upgrade"),
        ("export tiny.json", "size"),
        ("export window.json", "window"),
        ("export good --out photo.png/inside", "another --out"),
        ("check half.json", "damaged"),
        ("check paths.svg", "50 MB of paths"),
        ("check clips.svg", "200,000 elements"),
        ("check blocks.dxf", "2,000,000 entities"),
        ("check nan.dxf", "out of range"),
        ("check comma.dxf", "decimal comma"),
        ("check half.dxf", "half.dxf"),
        ("check photo.dxf", "not a DXF"),
        (f"check {LONG}.svg", "cannot be read"),
        ("check good --gap inf", "--gap"),
        ("check good --picture photo.png/a.png", "another --picture"),
        ("profiles photo.toml", "photo.toml"),
        ("calibrate --profile laser --kerf -1", "not negative"),
        (f"calibrate --profile laser --kerf 0.2 --out {LONG}", "another --out"),
        ("edit --no-browser --port 70000", "65,535"),
        ("edit --no-browser --port 0 half.json", "damaged"),
        ("solve empty.jpg", "is empty"),
        ("solve half.png", "damaged"),
        (f"solve {LONG}", "cannot be read"),
    ],
    ids=lambda text: text.replace(LONG, "LONG"),
)
def test_a_refusal_names_the_cause_and_changes_nothing(run, files, monkeypatch, command, cause):
    monkeypatch.chdir(files)
    before = contents()
    status, out, err = run(*command.split())
    assert (status, out) == (2, "")
    assert cause in err
    assert len(err.splitlines()) <= 6
    assert contents() == before


@pytest.mark.parametrize(
    ("options", "key", "value"),
    [
        ("--size 90 x 60 mm", "size", [90, 60]),
        ("--size 9X 6 cm", "size", [90, 60]),
        ("--min-wall 0,25 cm", "min_wall", 2.5),
        ("--knob-size 0,9", "knob_size", 0.9),
        ("--seed 2.000", "seed", 2000),
    ],
)
def test_numbers_as_people_type_them(run, options, key, value):
    assert run(*f"{MAKE} {options} --out here".split())[0] == 0
    assert json.loads(Path("here/puzzle.json").read_text())["design"][key] == value


@pytest.mark.skipif(sys.platform != "linux", reason="other systems do not allow these names")
@pytest.mark.parametrize("name", ["Été & <b>", "caf\udce9"], ids=["markup", "latin-1"])
def test_awkward_names_work_everywhere(run, name):
    Path(f"{name}.toml").write_text('extends = "GlowForge"')
    Path(f"{name}-3d.TOML").write_text('extends = "prusa-mk4"')
    profiles = ("--profile", f"{name}.toml", "--profile", f"{name}-3d.TOML")
    assert run("make", "--grid", "2x1", *profiles, "--formats", "svg,dxf,3mf", "--out", name)[0] == 0
    [drawing], [cuts], [plate] = (Path(name).glob(f"*/*.{end}") for end in ("svg", "dxf", "3mf"))
    assert check(drawing).pieces == check(cuts).pieces == 2
    with zipfile.ZipFile(plate) as archive:
        ElementTree.fromstring(archive.read("3D/3dmodel.model"))
    assert run("calibrate", *profiles[:2])[0] == 0


def test_calibrate_prints_a_command_that_a_shell_can_read(run):
    Path("r&d.toml").write_text('kind = "laser"')
    line = next(line for line in run("calibrate", "--profile", "r&d.toml")[1].splitlines() if "--opening" in line)
    assert "r&d.toml" in list(shlex.shlex(line, posix=True, punctuation_chars=True))


def test_a_binary_dxf_is_read(tmp_path):
    dxf().saveas(tmp_path / "cuts.dxf", fmt="bin")
    assert check(tmp_path / "cuts.dxf").size_mm == (40.5, 20)


@pytest.mark.parametrize(
    "entity",
    [
        "CIRCLE 8 0 10 0 20 0 40 10",
        "LWPOLYLINE 100 AcDbEntity 8 0 100 AcDbPolyline 90 4 70 1 10 0 20 0 10 20 20 0 10 20 20 20 10 0 20 20",
    ],
)
def test_a_dxf_with_no_header_is_in_millimetres(tmp_path, entity):
    (tmp_path / "cuts.dxf").write_text("\n".join(f"0 SECTION 2 ENTITIES 0 {entity} 0 ENDSEC 0 EOF".split()))
    assert check(tmp_path / "cuts.dxf").size_mm == pytest.approx((20, 20), abs=0.02)


@pytest.mark.parametrize("faulty", ["<path/>", '<path d="M0 0L"/>'])
def test_a_faulty_path_hides_nothing_after_it(faulty):
    assert read_svg(svg(faulty + FRAME).encode(), "a.svg").lines


def test_a_photo_with_a_mistyped_tag_is_still_turned_upright():
    exif, data = Image.Exif(), io.BytesIO()
    exif[0x0112], exif[0x010F] = 6, "Maker"
    Image.new("RGB", (64, 32)).save(data, "JPEG", exif=exif)
    # The maker's name becomes the value of a numeric tag.
    mistyped = data.getvalue().replace(b"\x01\x0f\x00\x02", b"\x01\x00\x00\x02")
    assert mistyped != data.getvalue()
    assert decode_photo(mistyped, "photo").image.size == (32, 64)


def test_too_many_elements_are_refused_before_all_are_read():
    data = svg("<g/>" * 2_000_000).encode()
    tracemalloc.start()
    try:
        with pytest.raises(JigsawError, match="200,000 elements"):
            read_svg(data, "a.svg")
        assert tracemalloc.get_traced_memory()[1] < 60e6
    finally:
        tracemalloc.stop()


def test_an_entity_never_pulls_in_another_file(tmp_path):
    (tmp_path / "other.xml").write_text(FRAME)
    text = f'<!DOCTYPE svg [<!ENTITY other SYSTEM "{tmp_path}/other.xml">]>{svg("&other;")}'
    with pytest.raises(JigsawError, match="undefined entity"):
        read_svg(text.encode(), "a.svg")


@pytest.fixture
def ctrl_c():
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield lambda: signal.raise_signal(signal.SIGINT)
    signal.signal(signal.SIGINT, previous)


@pytest.mark.parametrize("library", ["passes it on", "swallows it", "raises another error"])
def test_ctrl_c_midway_changes_nothing(run, monkeypatch, ctrl_c, library):
    def interrupted(*arguments):
        with suppress(*[KeyboardInterrupt] * (library != "passes it on")):
            ctrl_c()
        if library == "raises another error":
            raise ImportError
        return ()

    run(*f"{MAKE} --out here".split())
    before = contents()
    monkeypatch.setattr(delivery, "_write_puzzle", interrupted)
    status, out, err = run(*f"{MAKE} --out here --force".split())
    assert (status, out, contents()) == (2, "", before)
    assert "Nothing was changed" in err


def test_ctrl_c_is_too_late_once_the_files_are_in_place(run, monkeypatch, ctrl_c):
    monkeypatch.setattr(making, "deliver", lambda *a, **k: (delivery.deliver(*a, **k), ctrl_c())[0])
    assert run(*MAKE.split())[0] == 0


@pytest.mark.parametrize(
    ("command", "module", "status"), [("make", "click", 2), ("make", "numpy", 2), ("edit", "flask", 0)]
)
def test_ctrl_c_during_the_imports(tmp_path, command, module, status):
    script = f"""
import runpy, signal, sys
signal.signal(signal.SIGINT, signal.default_int_handler)
sys.addaudithook(lambda event, args: event == "import" and args[0] == "{module}" and signal.raise_signal(signal.SIGINT))
runpy.run_module("jigsaw_fab")
"""
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[2])}
    done = subprocess.run(
        [sys.executable, "-c", script, command],
        cwd=tmp_path,
        env=environment,
        capture_output=True,
        text=True,
        timeout=60,
    )
    assert (done.returncode, len(done.stderr.splitlines()), contents(tmp_path)) == (status, bool(status), {})


def test_a_fault_in_the_program_is_one_message_and_libraries_are_quiet(tmp_path):
    script = """
import logging, runpy, warnings, jigsaw_fab
def broken(*_, **__):
    warnings.warn("noise"), logging.getLogger("library").warning("noise")
    raise ZeroDivisionError("by zero")
jigsaw_fab.make = broken
runpy.run_module("jigsaw_fab")
"""
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[2])}
    done = subprocess.run(
        [sys.executable, "-c", script, "make"], cwd=tmp_path, env=environment, capture_output=True, text=True
    )
    assert (done.returncode, len(done.stderr.splitlines())) == (70, 2)
    assert "ZeroDivisionError: by zero" in done.stderr

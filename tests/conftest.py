import os
import random
import shutil
import subprocess
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, Phase, settings
from PIL import Image

from jigsaw_fab.artwork.photos.faces import DETECTOR
from jigsaw_fab.cli.app import main
from jigsaw_fab.errors import UnavailableError
from jigsaw_fab.pretrained.features import FEATURES
from jigsaw_fab.pretrained.segmenter import SEGMENTER

# Shrinking a failure would draw hundreds of puzzles.
settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
    phases=[Phase.explicit, Phase.generate],
)
settings.load_profile("seeded")


def pytest_configure():
    # The workers inherit this. Each has a core, and BLAS threads that share one spin for most of their time.
    os.environ.setdefault("OMP_NUM_THREADS", "1")


def pytest_addoption(parser):
    parser.addoption("--thorough", action="store_true", help="run every case of the sweeps, and the slowest tests")
    parser.addoption("--turn", type=int, help="which cases of the sweeps to run; by default, the commit decides")


def _turn(config):
    """The commit's own, so that CI comes round to every case."""
    if (asked := config.getoption("--turn")) is not None:
        return asked
    try:
        commit = subprocess.check_output(["git", "rev-parse", "HEAD"], cwd=config.rootpath, stderr=subprocess.DEVNULL)
    except (OSError, subprocess.CalledProcessError):
        return 0
    return int(commit[:4], 16)


def pytest_terminal_summary(terminalreporter, config):
    if not config.getoption("--thorough"):
        terminalreporter.write_line(f"To run the same cases of the sweeps again: pytest --turn {_turn(config)}")


def pytest_collection_modifyitems(config, items):
    """The usual run takes a part of each long sweep, and leaves out the slowest tests."""
    if config.getoption("--thorough"):
        return
    seen, left_out, turn = Counter(), set(), _turn(config)
    for item in items:
        if item.get_closest_marker("thorough"):
            left_out.add(item)
        elif marked := next(item.iter_markers_with_node("sweep"), None):
            node, sweep = marked
            group = item.function if node is item else node  # a whole file may be one sweep
            if (seen[group] + turn) % sweep.args[0]:
                left_out.add(item)
            seen[group] += 1
    config.hook.pytest_deselected(items=list(left_out))
    items[:] = [item for item in items if item not in left_out]


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """CI has every outside program, so a skip there is a failure."""
    report = yield
    if report.skipped and os.environ.get("JIGSAW_FAB_NO_SKIPS"):
        report.outcome, report.longrepr = "failed", f"Skipping is not allowed here: {report.longrepr}"
    return report


@pytest.fixture(autouse=True)
def _repeatable_seeds(monkeypatch):
    """A design without a seed gets the same ones on every run."""
    monkeypatch.setattr("secrets.randbelow", random.Random(0).randrange)


@pytest.fixture(autouse=True)
def _own_home(monkeypatch, tmp_path_factory):
    """No test sees or touches the machines of whoever runs it."""
    monkeypatch.setenv("JIGSAW_FAB_HOME", str(tmp_path_factory.mktemp("home")))


@pytest.fixture(scope="session")
def samples():
    if "JIGSAW_FAB_SAMPLES" not in os.environ:
        pytest.skip("JIGSAW_FAB_SAMPLES does not name a folder of sample files")
    return Path(os.environ["JIGSAW_FAB_SAMPLES"])


@pytest.fixture
def models(monkeypatch, tmp_path_factory):
    """A copy of the folder with the face detector in it, so that no test fetches it."""
    if "JIGSAW_FAB_MODELS" not in os.environ:
        pytest.skip("JIGSAW_FAB_MODELS does not name a folder with the face detector")
    copy = shutil.copytree(
        os.environ["JIGSAW_FAB_MODELS"],
        tmp_path_factory.mktemp("models") / "copy",
        ignore=shutil.ignore_patterns("*.safetensors*"),
    )
    monkeypatch.setenv("JIGSAW_FAB_MODELS", str(copy))
    return copy


@pytest.fixture(scope="session")
def segmenter():
    """It comes from the hub, unless the folder of models has it."""
    try:
        SEGMENTER.path()
    except UnavailableError as refusal:
        pytest.skip(str(refusal))


@pytest.fixture(scope="session")
def all_models(segmenter):
    try:
        FEATURES.path(), DETECTOR.path()
    except UnavailableError as refusal:
        pytest.skip(str(refusal))


@pytest.fixture(scope="session")
def program():
    return lambda name: shutil.which(name) or pytest.skip(f"{name} is not installed")


@pytest.fixture(scope="session")
def position_photo(tmp_path_factory):
    """3:2. Red rises to the right and green upward; blue is 0, which tells it from paper."""
    red, green = np.meshgrid((np.arange(1200) + 0.5) / 1200, 1 - (np.arange(800) + 0.5) / 800)
    path = tmp_path_factory.mktemp("photo") / "position.png"
    Image.fromarray((np.dstack([red, green, 0 * red]) * 255).round().astype(np.uint8)).save(path)
    return path


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """The command line, run in an empty folder. Gives the exit status, stdout and stderr."""
    monkeypatch.chdir(tmp_path)

    def invoke(*arguments):
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return stop.value.code, *capsys.readouterr()

    return invoke

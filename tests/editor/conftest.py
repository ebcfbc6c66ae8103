import pytest

from jigsaw_fab.editor.history import History
from jigsaw_fab.editor.routes import create_app
from jigsaw_fab.editor.workspace import Workspace


@pytest.fixture
def workspace(tmp_path):
    return Workspace(History(tmp_path / "work"), None)


@pytest.fixture
def client(workspace):
    return create_app(workspace).test_client()

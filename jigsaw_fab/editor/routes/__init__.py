"""The editor's routes. They are private to its page."""

import mimetypes

from flask import Flask

from jigsaw_fab.editor.guards import guard
from jigsaw_fab.editor.routes import batches, changes, files, machines, pictures, replacing, scans
from jigsaw_fab.editor.state import EditorState
from jigsaw_fab.editor.workspace import Workspace

mimetypes.add_type("text/javascript", ".js")  # Windows' registry may call it plain text, which browsers refuse


def create_app(workspace: Workspace) -> Flask:
    app = Flask("jigsaw_fab.editor")
    app.extensions["editor_state"] = EditorState(workspace)
    guard(app)
    app.add_url_rule("/", "page", lambda: app.send_static_file("index.html"))
    for module in (batches, changes, files, machines, pictures, replacing, scans):
        app.register_blueprint(module.routes, url_prefix="/api")
    return app

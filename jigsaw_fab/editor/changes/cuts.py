"""What the tools that change the cuts do to a version."""

import numpy as np

from jigsaw_fab.design.edits import actions
from jigsaw_fab.design.edits.splitting import split_piece
from jigsaw_fab.design.edits.window import locally
from jigsaw_fab.editor.messages import EditMessage
from jigsaw_fab.editor.version import Version


def edited(version: Version, message: EditMessage) -> Version:
    at, to, revision = complex(*message.at), complex(*message.to), version.revision
    stroke = np.array([complex(*point) for point in message.stroke], complex)
    changes = {
        "flip": lambda: locally(revision, [at], lambda near: actions.redraw_joint(near, at, flip=True)),
        "redraw": lambda: locally(revision, [at], lambda near: actions.redraw_joint(near, at, flip=False)),
        "merge": lambda: locally(revision, [at], lambda near: actions.merge_pieces(near, at)),
        "split": lambda: locally(revision, stroke, lambda near: split_piece(near, stroke)),
        "corner": lambda: locally(revision, [at, to], lambda near: actions.move_corner(near, at, to)),
        "move-cell": lambda: actions.move_cell(revision, at, to),
        "add-cell": lambda: actions.add_cell(revision, at),
        "remove-cell": lambda: actions.remove_cell(revision, at),
    }
    return version.after(changes[message.action]())

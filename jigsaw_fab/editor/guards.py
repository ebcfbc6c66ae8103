"""Keeping other sites away from the editor, and turning refusals into replies."""

from flask import Flask, Response, abort, jsonify, request
from pydantic import ValidationError
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge

from jigsaw_fab.editor.wording import reason_for
from jigsaw_fab.errors import JigsawError

LARGEST_UPLOAD = 1_000_000_000  # bytes: thirty large photos
_UNCHANGING = "/api/photo/"  # it is named by its digest
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'; base-uri 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def guard(app: Flask) -> None:
    app.config["MAX_CONTENT_LENGTH"] = LARGEST_UPLOAD

    @app.before_request
    def only_this_page() -> None:
        # A foreign Host means that another site's name was pointed at this machine.
        port = request.environ["SERVER_PORT"]
        own = {f"{name}:{port}".removesuffix(":80") for name in ("127.0.0.1", "localhost")}
        if request.headers.get("Host") not in own or request.origin not in (None, *(f"http://{host}" for host in own)):
            abort(403, "The editor answers only its own page.")

    @app.after_request
    def harden(response: Response) -> Response:
        response.headers.update(_HEADERS)
        if not request.path.startswith(_UNCHANGING):
            response.headers["Cache-Control"] = "no-store"
        return response

    @app.errorhandler(Exception)
    def refuse(error: Exception) -> tuple[Response, int]:
        return jsonify(reason_for(error)), 422 if isinstance(error, JigsawError) else 500

    @app.errorhandler(ValidationError)
    def refuse_value(error: ValidationError) -> tuple[Response, int]:
        first = error.errors()[0]
        words = "give a whole number" if first["type"].startswith("int_") else first["msg"].replace("Input", "it")
        return jsonify(error=f"{' '.join(map(str, first['loc'])).replace('_', ' ')}: {words}."), 400

    @app.errorhandler(HTTPException)
    def refuse_request(error: HTTPException) -> tuple[Response, int]:
        too_large = isinstance(error, RequestEntityTooLarge)
        words = f"The file is over the limit of {LARGEST_UPLOAD // 10**6} MB." if too_large else error.description
        return jsonify(error=words), error.code or 500

"""The application: the API, its description, and the page."""

import mimetypes
from importlib.metadata import version
from pathlib import Path
from typing import Any

from fastapi import FastAPI
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles

from ..play.setup import Setup
from .api import router
from .errors import handle_errors
from .guard import Guard
from .scanner import Scanner
from .schemas import game_schemas
from .shelf import Shelf

STATIC = Path(__file__).parent / "static"


class _App(FastAPI):
    def openapi(self) -> dict[str, Any]:
        description = super().openapi()
        description["components"]["schemas"].update(game_schemas())
        return description


def create_app(defaults: Setup) -> FastAPI:
    app = _App(
        title="tapeless",
        summary="Post a photo, get the table, ask a question, get the overlay.",
        version=version("tapeless"),
        docs_url=None,  # FastAPI's own docs pages load from the internet
        redoc_url=None,
        separate_input_output_schemas=False,
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.shelf, app.state.scanner = Shelf(), Scanner(defaults)
    app.add_middleware(Guard)
    handle_errors(app)
    app.include_router(router)

    @app.get("/", include_in_schema=False)
    def page() -> FileResponse:
        return FileResponse(STATIC / "index.html")

    @app.get("/docs", include_in_schema=False)
    def docs() -> FileResponse:
        return FileResponse(STATIC / "docs.html")

    mimetypes.add_type("text/javascript", ".js")  # Windows' registry may say text/plain, which browsers will not run
    app.mount("/static", StaticFiles(directory=STATIC))
    return app

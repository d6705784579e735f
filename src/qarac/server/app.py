"""The web application, and the server that runs it."""

import mimetypes
import socket
from pathlib import Path
from types import FrameType

import uvicorn
from fastapi import APIRouter, FastAPI, Security
from fastapi.responses import FileResponse
from fastapi.security import HTTPBearer
from fastapi.staticfiles import StaticFiles

import qarac
from qarac.errors import InputError
from qarac.server import review, routes, uploads
from qarac.server.activity import Activity
from qarac.server.guard import Access, Guard
from qarac.server.messages import Failure
from qarac.server.replies import FAILURES, explain_failures
from qarac.server.upkeep import Upkeep

_PAGE = Path(__file__).parent / "page"
# Python takes these from Windows' registry, where other programs may have set them to text/plain.
_MEDIA_TYPES = {
    ".css": "text/css",
    ".html": "text/html",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}


def application(
    index: qarac.Index, access: Access, activity: Activity, folder: Path | None = None
) -> FastAPI:
    """Build the application. `folder` is what was given to serve, and where any uploads go."""
    app = FastAPI(
        title="qarac",
        version=qarac.__version__,
        summary="Cited answers from your own documents.",
        docs_url=None,  # Both of FastAPI's viewers load their scripts from other hosts.
        redoc_url=None,
        redirect_slashes=False,
        separate_input_output_schemas=False,  # An Answer keeps its name, though exports take it too.
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        generate_unique_id_function=lambda route: route.name,
    )
    api = APIRouter(
        prefix="/api",
        # This only declares the token in the schema. The guard enforces it.
        dependencies=[Security(HTTPBearer(auto_error=False))] if access.token else [],
        responses={code: {"model": Failure, "description": why} for code, why in FAILURES.items()},
    )
    api.include_router(routes.questions(index, activity))
    api.include_router(routes.reviews(index, activity))
    api.include_router(review.router(index, activity))
    api.include_router(routes.contents(index, activity, folder, access.uploads))
    api.include_router(uploads.files(folder if access.uploads else None))
    app.include_router(api)
    for suffix, media_type in _MEDIA_TYPES.items():
        mimetypes.add_type(media_type, suffix)
    app.add_route("/", lambda _: FileResponse(_PAGE / "index.html"), include_in_schema=False)
    app.mount("/page", StaticFiles(directory=_PAGE))
    explain_failures(app, activity)
    app.add_middleware(Guard, access=access)
    return app


class Server(uvicorn.Server):
    """The web server. It listens at `url` as soon as it is made. Port 0 takes any free port."""

    def __init__(self, upkeep: Upkeep, access: Access, port: int) -> None:
        app = application(upkeep.index, access, upkeep.activity, upkeep.folder)
        # Setting up uvicorn's own logging would close every log handler in the process.
        config = uvicorn.Config(
            app, log_config=None, log_level="warning", ws="none", proxy_headers=False
        )
        super().__init__(config)
        self._upkeep = upkeep
        family = socket.AF_INET6 if ":" in access.host else socket.AF_INET
        try:
            self._socket = socket.create_server((access.host, port), family=family)
        except OSError as error:
            raise InputError(
                f"Can't listen on {access.host}, port {port}. Choose another --host or --port. "
                f"({error.strerror})"
            ) from error
        # Accepted connections inherit this. Without it, each reply waits 40 ms for a delayed ACK.
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        host = "localhost" if access.host in ("", "0.0.0.0", "::") else access.host
        self.url = f"http://{f'[{host}]' if ':' in host else host}:{self._socket.getsockname()[1]}"

    def run_until_stopped(self) -> None:
        with self._upkeep.running():
            self.run([self._socket])

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        """Stop long tasks first, since uvicorn waits for the requests that started them."""
        self._upkeep.activity.stopping.set()
        super().handle_exit(sig, frame)

"""The `open`, `serve` and `mcp` commands."""

import logging
import webbrowser
from contextlib import suppress
from pathlib import Path
from threading import Thread
from typing import TYPE_CHECKING, Annotated

import platformdirs
from typer import Argument, Option

from qarac import InputError
from qarac.cli.options import In, Location, ModelName, chosen_index
from qarac.cli.terminal import notify

if TYPE_CHECKING:
    from qarac.server.app import Server

PORT = 8000

Token = Annotated[
    str | None, Option(envvar="QARAC_TOKEN", help="A secret that API requests must send.")
]
Watch = Annotated[bool, Option("--watch", help="Update the index when its files change.")]


class _Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        notify(record.getMessage())


def open_(
    folder: Annotated[
        Path | None, Argument(help="Your documents. Default: a folder in your data folder.")
    ] = None,
    port: Annotated[
        int | None, Option(min=0, max=65535, help=f"Default: {PORT}, or else any free port.")
    ] = None,
    browser: Annotated[bool, Option(help="Open the page in your browser.")] = True,
    token: Token = None,
    model: ModelName = None,
) -> None:
    """Work with a folder in your browser: add files, ask, review, check and compare."""
    from qarac.server.app import Server
    from qarac.server.downloads import MODELS
    from qarac.server.guard import Access
    from qarac.server.upkeep import Upkeep

    if folder is None:
        folder = platformdirs.user_data_path("qarac") / "documents"
        folder.mkdir(0o700, parents=True, exist_ok=True)
    elif not folder.expanduser().is_dir():
        raise InputError(f"There is no folder at {folder}")
    access = Access(token=token, uploads=True)
    models = MODELS[1:] if model else MODELS
    upkeep = Upkeep(chosen_index(None, folder, model), folder, watch=True, models=models)
    try:
        server = Server(upkeep, access, PORT if port is None else port)
    except InputError as error:
        if port is not None:
            raise InputError(f"Can't listen on port {port}. Choose another --port.") from error
        server = Server(upkeep, access, 0)
    notify(f"Your documents are in {upkeep.folder}. Files dropped on the page go there.", style="")
    if browser:  # Some browsers don't return until they are closed.
        Thread(target=webbrowser.open, args=(f"{server.url}/",), daemon=True).start()
    _run(server)


def serve(
    folder: In = None,
    location: Location = None,
    host: Annotated[str, Option(help="Any address but localhost needs --token.")] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, help="Use 0 for any free port.")] = PORT,
    watch: Watch = False,
    uploads: Annotated[
        bool, Option("--uploads", help="Let the page add files to the --in folder, and watch it.")
    ] = False,
    token: Token = None,
    allow_host: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="Another host name to accept requests for. Can be repeated."),
    ] = None,
    model: ModelName = None,
) -> None:
    """Serve a web page for exploring the documents, and a REST API."""
    from qarac.server.app import Server
    from qarac.server.guard import Access
    from qarac.server.upkeep import Upkeep

    access = Access(host, token, allow_host or (), uploads)
    if uploads and not (folder and folder.expanduser().is_dir()):
        raise InputError("--uploads needs a folder to save them in: give --in FOLDER")
    upkeep = Upkeep(chosen_index(location, folder, model), folder, watch=watch or uploads)
    _run(Server(upkeep, access, port))


def _run(server: "Server") -> None:
    logging.getLogger("qarac").addHandler(_Notices())
    notify(f"Serving at {server.url}/ until Ctrl-C.", style="bold")
    with suppress(KeyboardInterrupt):
        server.run_until_stopped()


def mcp(
    folder: In = None, location: Location = None, watch: Watch = False, model: ModelName = None
) -> None:
    """Let an AI assistant use the documents, through the Model Context Protocol on standard input."""
    from qarac.server.assistants import tools
    from qarac.server.upkeep import Upkeep

    upkeep = Upkeep(chosen_index(location, folder, model), folder, watch=watch)
    with upkeep.running(), suppress(KeyboardInterrupt):
        tools(upkeep).run()

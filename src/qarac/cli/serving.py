"""The `serve` and `mcp` commands."""

import logging
from contextlib import suppress
from typing import Annotated

from typer import Option

from qarac.cli.options import In, Location, ModelName, chosen_index
from qarac.cli.terminal import notify

Watch = Annotated[bool, Option("--watch", help="Update the index when its files change.")]


class _Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        notify(record.getMessage())


def serve(
    folder: In = None,
    location: Location = None,
    host: Annotated[str, Option(help="Any address but localhost needs --token.")] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, help="Use 0 for any free port.")] = 8000,
    watch: Watch = False,
    token: Annotated[
        str | None, Option(envvar="QARAC_TOKEN", help="A secret that API requests must send.")
    ] = None,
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

    access = Access(host, token, allow_host or ())
    upkeep = Upkeep(chosen_index(location, folder, model), folder, watch=watch)
    server = Server(upkeep, access, port)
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

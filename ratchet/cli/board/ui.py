"""`ratchet ui`."""

import os
import sys
import webbrowser
from contextlib import suppress

import click

from ratchet import process
from ratchet.cli import output
from ratchet.cli.base import Command, recognised
from ratchet.errors import RatchetError
from ratchet.hosts import environment
from ratchet.runtime import extras
from ratchet.vcs import checkout

_USE_A_TERMINAL = (
    "In an agent's session the page's secret is not printed, because the model would read it. "
    "Run `ratchet ui` in your own terminal."
)


@click.command(cls=Command, example="ratchet ui\nratchet ui --port 8400 --no-open")
@click.option(
    "--port", type=click.IntRange(0, 65535), metavar="N", help="Listen here. 0 picks a free port."
)
@click.option("--no-open", is_flag=True, help="Print the address, but open no browser.")
def ui(port: int | None, no_open: bool) -> None:
    """Serve the inbox, the board and reviews to your browser, until you press Ctrl-C.

    The page acts in your name, so its address holds a secret that is new for each run.
    """
    found = checkout.governing(".") or checkout.find(".")
    root = None
    if found:
        root = recognised(found).main
    serve(root, port, not no_open)


def serve(root: str | os.PathLike[str] | None, port: int | None, open_browser: bool) -> None:
    """Run the server in the foreground. `root` is the repo that it shows first."""
    if environment.launcher() == "platform":  # A launcher's agent may run in a host with no hooks.
        raise RatchetError("Only the owner may run `ratchet ui`. Run it in your own terminal.")
    in_session = output.in_agent_session()
    if in_session and not (open_browser and _has_browser()):
        raise RatchetError(_USE_A_TERMINAL)
    extras.require("ui", announce=output.warn)
    from ratchet.web.server import Server  # Its dependencies may only now be there.

    first_repo = os.fspath(root) if root else None
    server = Server(first_repo, port)
    if in_session:
        click.echo(server.address)
        output.warn("Opening your browser by a one-time link. If none opens, use a terminal.")
    else:
        click.echo(server.secret_link())
        output.warn("Whoever has that address can act as you. Press Ctrl-C to stop.")
    if open_browser and _has_browser():
        _open(server.one_time_link())
    # Ctrl-C is how it is meant to end.
    with suppress(KeyboardInterrupt), process.terminable():
        server.run()


def _open(link: str) -> None:
    """Open a link, which any process can then read in the browser's arguments.

    A process of its own keeps the link off our output, where an opener that fails would quote it.
    """
    process.start_detached([sys.executable, "-IS", "-m", "webbrowser", "-t", link])


def _has_browser() -> bool:
    try:
        webbrowser.get()
    except webbrowser.Error:
        return False
    return True

"""The programs `ratchet-mcp` and `ratchet-evolve`."""

import sys
from typing import NoReturn

from ratchet import cli


def mcp() -> NoReturn:
    _run("mcp")


def evolve() -> NoReturn:
    _run("evolve")


def _run(command: str) -> NoReturn:
    sys.argv.insert(1, command)
    cli.main()

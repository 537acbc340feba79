"""The process in which the herd lands a change, so that slow checks never hold the herd up.

It imports little at the top, because `main` runs before the dependencies can be imported.
"""

import json
import os
import sys
from contextlib import suppress
from pathlib import Path

from ratchet import process, runtime
from ratchet.errors import RatchetError


def command(session: str, number: int, result_file: Path) -> list[str]:
    """Return the command that lands an item of the repo in which it is run."""
    return [*process.own_program(__name__), session, str(number), str(result_file)]


def main() -> None:
    """Land the item, and write the result and its reason to the file."""
    session, number, result_file = sys.argv[-3:]
    runtime.activate()
    with suppress(KeyboardInterrupt), process.terminable():
        result = _land(session, int(number))
        Path(result_file).write_text(json.dumps(result), encoding="utf-8")


def _land(session: str, number: int) -> tuple[str, str]:
    from ratchet.board.caller import Caller
    from ratchet.delivery import backends, outcome
    from ratchet.delivery.herd.landing import merging
    from ratchet.vcs import checkout

    found = checkout.find(os.getcwd())
    assert found, "The herd starts this in its repo."
    try:
        landed = merging.land(backends.for_caller(Caller(found, session)), number)
    except RatchetError as error:
        return outcome.SKIPPED, str(error)
    return landed.result, landed.reason

"""The hooks' entry point: read the host's payload, handle it, and answer in the host's terms.

A hook never breaks a session. Whatever goes wrong, it exits 0.
"""

import sys

from ratchet import fast_startup


def main() -> None:
    """Answer the payload on standard input.

    The arguments are the host's name and the event, under Claude Code's name for it.
    """
    try:
        fast_startup.hurry()
        from ratchet.hook.dispatch import read_payload, respond

        sys.stdout.write(respond(sys.argv[1], sys.argv[2], read_payload()))
    finally:
        fast_startup.leave()

"""What `bin/ratchet` runs: the command line, once its dependencies are there."""

import gc
import os
import sys

from ratchet import runtime


def main() -> None:
    """Run the command line, first installing its dependencies if they are missing."""
    sys.argv += _arguments_from_powershell()
    runtime.remember_interpreter()
    if not runtime.activate():
        from ratchet.runtime import build

        print("ratchet: installing its dependencies, once…", file=sys.stderr)
        build.build_or_exit()
    gc.disable()  # Importing click makes thousands of objects, and no garbage.
    from ratchet import cli

    gc.freeze()
    gc.set_threshold(50_000)  # Nor do the imports of the command itself, which come later.
    gc.enable()
    cli.main()


def _arguments_from_powershell() -> list[str]:
    """Take the arguments that `bin/ratchet.ps1` left, so that no child process inherits them."""
    encoded = os.environ.pop("RATCHET_ARGUMENTS", "")
    if not encoded:
        return []
    import base64

    try:
        return base64.b64decode(encoded, validate=True).decode().split("\0")[:-1]
    except ValueError:
        sys.exit("ratchet: RATCHET_ARGUMENTS is only for ratchet.ps1. Unset it and try again.")

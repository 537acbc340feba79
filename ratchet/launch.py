"""What `bin/ratchet` runs: the command line, once its dependencies are there."""

import gc
import sys

from ratchet import runtime


def main() -> None:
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

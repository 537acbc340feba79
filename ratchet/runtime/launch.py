"""What `bin/ratchet` runs: the command line, once its dependencies are there."""

import sys

from ratchet import runtime


def main() -> None:
    runtime.remember_interpreter()
    if not runtime.activate():
        from ratchet.runtime import build

        print("ratchet: installing its dependencies, once…", file=sys.stderr)
        build.build_or_exit()
    # By name: this is the start of the program, and no dependency of a shared part on a face.
    __import__("ratchet.cli", fromlist=["main"]).main()

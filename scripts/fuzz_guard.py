"""Fuzz the guard: no text may make it raise or hang. The text is only judged, never run.

    pip install atheris && python -m scripts.fuzz_guard -max_total_time=300 -timeout=5

Add what it finds to tests/guard/test_properties.py.
"""

import importlib
import pkgutil
import sys

import atheris

with atheris.instrument_imports(include=["ratchet"]):
    import ratchet.guard
    import ratchet.shell

    for package in (ratchet.shell, ratchet.guard):
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            importlib.import_module(module.name)

from benchmarks.harness import scratch
from tests.support.world import World, load_cases


def main() -> None:
    with scratch() as root:
        world = World(root)
        corpus = root / "corpus"
        corpus.mkdir()
        for number, case in enumerate(load_cases()):
            if "command" in case.input:
                mark = "P" if case.tool == "PowerShell" else "B"
                (corpus / str(number)).write_text(mark + case.input["command"])

        def judge(data: bytes) -> None:
            tool = "PowerShell" if data[:1] == b"P" else "Bash"
            world.judge(data[1:].decode(errors="replace"), cwd="main", tool=tool)

        atheris.Setup([*sys.argv, "-max_len=400", str(corpus)], judge)
        atheris.Fuzz()


if __name__ == "__main__":
    main()

"""Every benchmark, or the named ones, one after another. Exits 1 if any misses a budget.

python -m benchmarks [NAME ...]
"""

import pkgutil
import subprocess
import sys

import benchmarks

# The first three measure nothing, and the others need files.
_LEFT_OUT = ("__main__", "harness", "big_log", "guard_sessions", "review_flags")
NAMES = [
    module.name
    for module in pkgutil.iter_modules(benchmarks.__path__)
    if module.name not in _LEFT_OUT
]


def main(names: list[str]) -> int:
    if unknown := [name for name in names if name not in NAMES]:
        raise SystemExit(f"There is no benchmark {unknown[0]}. Choose from: {', '.join(NAMES)}.")
    missed = []
    for name in names or NAMES:
        print(f"== {name}", flush=True)
        if subprocess.run([sys.executable, "-m", f"benchmarks.{name}"]).returncode:
            missed.append(name)
    print(f"Missed or failed: {', '.join(missed)}." if missed else "Every budget holds.")
    return bool(missed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))

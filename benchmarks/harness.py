"""Times processes against the floor, `python -IS -c pass`, interleaved in one run."""

import contextlib
import os
import platform
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from unittest import mock

from ratchet.cli.output import table

# A child's peak counts its parent's memory before the exec, so the parent must be small.
_PEAK = """import os, sys
usage = os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ), 0)[2]
print(usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10), file=sys.stderr)"""

# The settings that turn on each optional feature which a hook or an everyday command pays for.
EVERY_FEATURE = "[review]\nstrict = true\n[undo]\nenabled = true\n[usage]\nsession_budget = 100\n"


@dataclass
class Job:
    argv: Sequence[str | Path]
    stdin: bytes = b""
    cwd: Path | None = None
    env: Mapping[str, str] = field(default_factory=dict)

    def run(self, *prefix: str) -> subprocess.CompletedProcess[bytes]:
        env = os.environ | dict(self.env) if self.env else None
        argv = [*prefix, *self.argv]
        return subprocess.run(argv, input=self.stdin, cwd=self.cwd, env=env, capture_output=True)

    def seconds(self) -> float:
        started = time.perf_counter()
        done = self.run()
        elapsed = time.perf_counter() - started
        if done.returncode:
            raise SystemExit(f"{self.argv} exited {done.returncode}: {done.stderr.decode()}")
        return elapsed

    def peak_megabytes(self) -> float:
        return float(self.run(sys.executable, "-IS", "-c", _PEAK).stderr.split()[-1])


FLOOR = Job([sys.executable, "-IS", "-c", "pass"])


@contextlib.contextmanager
def scratch() -> Iterator[Path]:
    """A folder with a home in it, and an environment that knows of nothing else."""
    with tempfile.TemporaryDirectory(prefix="ratchet-bench-") as folder:
        root = Path(folder).resolve()
        (root / "home").mkdir()
        (root / "tmp").mkdir()
        env = {"PATH": os.environ["PATH"], "HOME": str(root / "home"), "TMPDIR": str(root / "tmp")}
        for role in ("AUTHOR", "COMMITTER"):
            env |= {f"GIT_{role}_NAME": "Benchmark", f"GIT_{role}_EMAIL": "bench@example.invalid"}
        env |= {"LANG": "C.UTF-8", "RATCHET_PYTHON": sys.executable}
        with mock.patch.dict(os.environ, env, clear=True):
            yield root


def floors(jobs: Mapping[str, Job | Callable[[], Job]], rounds: int) -> dict[str, float]:
    """Each job's median time over the floor's. A callable makes a fresh job for every round."""
    # With many jobs, one floor a round would be the noisiest figure of all.
    spares = {f"floor {number}": FLOOR for number in range(len(jobs) // 20)}
    everything = {"floor": FLOOR, **spares, **jobs}
    times: dict[str, list[float]] = {name: [] for name in everything}
    shuffler = random.Random(0)
    warm_up = 3
    for _ in range(warm_up + rounds):
        for name in shuffler.sample(list(everything), len(everything)):
            job = everything[name]
            times[name].append((job if isinstance(job, Job) else job()).seconds())
    medians = {name: statistics.median(samples[warm_up:]) for name, samples in times.items()}
    floor = statistics.median(medians.pop(name) for name in ["floor", *spares])
    machine = f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores"
    print(f"floor {floor * 1000:.1f} ms; Python {platform.python_version()}; {machine}")
    return {name: median / floor for name, median in medians.items()}


def report(header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    print("\n".join(table([header, *rows])), end="\n\n")

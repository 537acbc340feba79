"""The hook's time for many paths in a large repo. Exits 1 if it is their product, not their sum."""

import subprocess
import sys
from pathlib import Path

from benchmarks.guard_speed import hook_job
from benchmarks.harness import report, scratch
from tests.support.world import World

FEW_PATHS, MANY_PATHS = 20, 1000
SMALL_INDEX, LARGE_INDEX = 1000, 100_000
# Both at once may take this many times as long as each alone, added up.
TOLERATED_RATIO = 2

# The folder that holds the ignored files, and a setting of git's.
SHAPES = {
    "an ignored folder": ("build", "core.bare=false"),
    "beside tracked files": ("src", "core.bare=false"),
    "ignoring case": ("build", "core.ignorecase=true"),
    "a global ignore file": ("build", "core.excludesFile=~/.gitignore"),
}


def track_files(root: Path, count: int) -> None:
    """Put entries in the index. The guard reads only that, so their files are not written."""
    empty = subprocess.check_output(["git", "hash-object", "-w", "--stdin"], cwd=root, input=b"")
    blob = empty.decode().strip()
    entries = "".join(f"100644 {blob}\tlib/{n // 100}/file{n}.c\n" for n in range(count))
    command = ["git", "update-index", "--index-info"]
    subprocess.run(command, cwd=root, input=entries.encode(), check=True)


def seconds(world: World, folder: str, count: int) -> float:
    names = [str(world.repo.write(f"{folder}/{n}.o", "")) for n in range(count)]
    job = hook_job(world, "Bash", {"command": f"rm -f {' '.join(names)}"})
    if job.run().stdout:
        raise SystemExit(f"Deleting ignored files in {folder} was not allowed")
    return min(job.seconds() for _ in range(3))


def main() -> int:
    rows, too_steep = [], False
    for name, (folder, setting) in SHAPES.items():
        with scratch() as root:
            world = World(root)
            world.repo.write(".git/info/exclude", "*.o\n")
            world.repo.git("config", *setting.split("="))
            track_files(world.main, SMALL_INDEX)
            many_paths = seconds(world, folder, MANY_PATHS)
            track_files(world.main, LARGE_INDEX)
            large_index = seconds(world, folder, FEW_PATHS)
            both = seconds(world, folder, MANY_PATHS)
        ratio = both / (many_paths + large_index)
        too_steep |= ratio > TOLERATED_RATIO
        times = [f"{time * 1000:.0f} ms" for time in (many_paths, large_index, both)]
        rows.append([name, *times, f"{ratio:.1f}"])
    report(["shape", "1,000 paths", "100,000 tracked", "both", "both over the sum"], rows)
    return too_steep


if __name__ == "__main__":
    sys.exit(main())

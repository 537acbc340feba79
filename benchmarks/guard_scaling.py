"""The hook's time as a command grows to the limit of 1 MB. Exits 1 if it grows faster than that."""

import sys

from benchmarks.guard_speed import hook_job
from benchmarks.harness import report, scratch
from tests.support.world import World

SIZES = (62_500, 250_000, 1_000_000)
# Four times the size may take this many times as long; the square would be 16.
TOLERATED_GROWTH = 6

# The beginning, the piece that repeats, and the end.
SHAPES = {
    "heredoc": ("cat > notes.md <<'E'\n", "some text, and rm -rf / in it\n", "E"),
    "one quoted argument": ('git commit -m "', "fix the $PART of it ", '"'),
    "many arguments": ("rm -f ", "build/out.o ", ""),
    "many commands": ("", "git status --short; ", "ls"),
    "one chain": ("", "cd . && v=1 && ", "ls"),
    "one pipeline": ("echo a", " | cat -n", " | sh"),
    "substitutions": ("echo ", '"$(pwd)/x" ', ""),
    "branches": ("", "if ls a; then v=1; else v=2; fi; ", "ls"),
    "unclosed syntax": ("", ") ]] fi a[ ", "ls"),
}


def main() -> int:
    rows, too_steep = [], False
    with scratch() as root:
        world = World(root)
        for name, (head, piece, tail) in SHAPES.items():
            commands = [f"{head}{piece * (n // len(piece))}{tail}\ngit reset --hard" for n in SIZES]
            jobs = [hook_job(world, "Bash", {"command": command}) for command in commands]
            if b"git-destructive" not in jobs[-1].run().stdout:
                raise SystemExit(f"{name}: the command at its end was not judged")
            seconds = [min(job.seconds() for _ in range(3)) for job in jobs]
            growth = seconds[-1] / seconds[-2]
            too_steep |= growth > TOLERATED_GROWTH
            rows.append([name, *(f"{s * 1000:.0f} ms" for s in seconds), f"{growth:.1f}"])
    report(["shape", *(f"{size // 1000} kB" for size in SIZES), "last step (linear is 4)"], rows)
    return too_steep


if __name__ == "__main__":
    sys.exit(main())

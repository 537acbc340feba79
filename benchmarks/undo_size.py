"""How large the store of checkpoints grows. Only the pruning that saves start limits it."""

import os
import random
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from ratchet.undo import history, limits, model, restoring, saving, trees

SOURCE = Path(__file__).resolve().parents[1]


def edit_a_source_file(root: Path, rng: random.Random) -> Path:
    path = rng.choice(sorted(root.glob("ratchet/board/*.py")))
    with path.open("a") as file:
        file.write(f"# {rng.random()}\n")
    return path


def rewrite_a_large_file(root: Path, rng: random.Random) -> Path:
    path = root / "data.bin"
    path.write_bytes(rng.randbytes(5 * trees.MB))
    return path


def measure(
    change: Callable[[Path, random.Random], Path], saves: int, limit_mb: int, pause: float
) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(HOME=scratch, RATCHET_HOME=f"{scratch}/state", RATCHET_UPKEEP="on")
        root = Path(scratch, "repo").resolve()
        subprocess.run(["git", "clone", "-q", "--depth=1", SOURCE.as_uri(), root], check=True)
        (root / "ratchet.toml").write_text(f"[undo]\nmax_total_mb = {limit_mb}\n")
        saving.save(str(root), model.Reason(model.SESSION_START))
        first = peak = limits.total_size()
        rng = random.Random(0)
        for number in range(saves):
            path = change(root, rng)
            saving.save(str(root), model.Reason(model.CALL, "bench", "edit"), only=[str(path)])
            time.sleep(pause)
            if pause or number % 50 == 0:
                peak = max(peak, limits.total_size())
        limits.prune()
        last = limits.total_size()
        tree = trees.at(str(root))
        kept = history.checkpoints(tree)
        restored = restoring.restore(tree, to=kept[0].id)
        assert restored.files
        assert not restored.left
        print(
            f"{change.__name__}: {saves:,} saves, limit {limit_mb} MB; first "
            f"{first / trees.MB:.1f} MB, peak {peak / trees.MB:.1f} MB, pruned "
            f"{last / trees.MB:.1f} MB with {len(kept):,} checkpoints",
            flush=True,
        )


def main() -> None:
    measure(rewrite_a_large_file, saves=60, limit_mb=100, pause=1)
    measure(edit_a_source_file, saves=5000, limit_mb=50, pause=0)


if __name__ == "__main__":
    main()

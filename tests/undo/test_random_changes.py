"""Whatever is done to a checkout, each checkpoint restores exactly and each undo is reversible."""

import os
import random
import shutil

import pytest

from ratchet.undo import history, limits, model, restoring, trees
from tests.support.checkpoints import call, content, save

NAMES = ["a", "b", "B c", "-rf", "é\n\x1b[31m", "*", ":(top)", "\"q'\\", ".env", "x.log", "\udcff"]
BYTES = [b"", b"one\n", b"one\r\ntwo\r\n", b"\0\xff\xfe", b"$Id$\n", b"no end"]
ACTIONS = [
    "write",
    "write",
    "edit",
    "delete",
    "rename",
    "mode",
    "link",
    "folder",
    "folder",
    "ignore",
]
IGNORED = ["", "*\n", "a\n.env\n", "*.log\nb/\n"]


def remove(path):
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def change(rng, root):
    present = [root / name for name in sorted(content(root)) if name != "ratchet.toml"]
    folders = [root] + [path for path in present if path.is_dir() and not path.is_symlink()]
    new = rng.choice(folders) / rng.choice(NAMES)
    old = rng.choice(present or [new])
    action = rng.choice(ACTIONS)
    if action == "write":
        remove(new)
        new.write_bytes(rng.choice(BYTES))
    elif action == "edit" and old.is_file() and not old.is_symlink():
        # The size and the time stay, so only a careful look finds this.
        before = old.stat()
        old.write_bytes(rng.randbytes(before.st_size))
        os.utime(old, ns=(before.st_atime_ns, before.st_mtime_ns))
    elif action == "delete":
        remove(old)
    elif action == "rename" and present and not os.path.lexists(new) and old not in new.parents:
        old.rename(new)
    elif action == "mode" and present and not old.is_symlink():
        old.chmod(rng.choice([0o700, 0o755] if old.is_dir() else [0o600, 0o644, 0o755]))
    elif action == "link":
        remove(old)
        old.symlink_to(rng.choice(["nowhere", "a", root.parent / "outside"]))
    elif action == "folder":
        target = rng.choice([old, new])
        remove(target)
        target.mkdir()
        (target / rng.choice(NAMES)).write_bytes(rng.choice(BYTES))
    elif action == "ignore":
        remove(root / ".gitignore")
        (root / ".gitignore").write_text(rng.choice(IGNORED))


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.slow
def test_every_checkpoint_restores_and_every_undo_reverses(repo, seed):
    rng = random.Random(seed)
    outside = repo.path.parent / "outside"
    outside.mkdir()
    seen = {save(repo): content(repo.path)}
    tree = trees.at(str(repo.path))
    earlier = []  # The content before each call that is not undone.
    for _ in range(40):
        now = content(repo.path)
        if earlier and rng.random() < 0.25:
            undone = restoring.restore(tree)
            assert (content(repo.path), undone.left) == (earlier[-1], {})
            seen[undone.saved_as] = now
            if rng.random() < 0.5:
                restoring.restore(tree, to=undone.saved_as)
                assert content(repo.path) == now
            else:
                earlier.pop()
            continue
        with call(repo):
            for _ in range(rng.randint(1, 4)):
                change(rng, repo.path)
        latest = history.checkpoints(tree)[-1]
        assert latest.kind == model.CALL
        seen[latest.id] = content(repo.path)
        if seen[latest.id] != now:
            earlier.append(now)

    limits.prune()
    for checkpoint_id in rng.sample(sorted(seen), len(seen)):
        assert restoring.restore(tree, to=checkpoint_id).left == {}
        assert content(repo.path) == seen[checkpoint_id]
    assert content(outside) == {}

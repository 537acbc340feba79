"""The store is apart from the repo, outlives it, survives accidents and keeps to its limits."""

import os
import random
import shutil
import signal
import subprocess
import sys
import time

import pytest

from ratchet import clock
from ratchet.undo import history, limits, model, trees
from tests.support.checkpoints import call, content, save
from tests.support.repo import Repo
from tests.support.run import ROOT, ok, ratchet, spawn

PRELUDE = f"""
import os, sys
sys.path.insert(0, {str(ROOT)!r})
from ratchet.undo import model, restoring, saving, trees
"""
SAVE = "saving.save('.', model.Reason(model.CALL))"
UNDO = "restoring.restore(trees.at('.'))"
KILL_AT_RENAME = """
left, replace = {}, os.replace
def dying(*args):
    global left
    left -= 1
    if left < 0:
        os.kill(os.getpid(), 9)
    replace(*args)
os.replace = dying
"""
FULL_DISK = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))\n"


def python(code):
    """With `-S` no dependency can be imported."""
    return [sys.executable, "-IS", "-c", PRELUDE + code]


def wreck(repo):
    """Delete two files in a call, and return the content before it."""
    repo.write("work/a.txt", "a\r\n")
    before = content(repo.path)
    with call(repo):
        shutil.rmtree(repo.path / "work")
        os.unlink(repo.path / "README.md")
    return before


def test_nothing_in_dot_git_changes(repo):
    repo.commit({".gitignore": "build/\n"})
    repo.write("build/out", "makes the save ask git")
    repo.git("update-index", "--split-index")

    def dot_git():
        times = {path: path.stat() for path in (repo.path / ".git").rglob("*")}
        stamps = {path: (at.st_mtime_ns, at.st_ctime_ns, at.st_nlink) for path, at in times.items()}
        return content(repo.path / ".git"), stamps

    before = dot_git()
    wreck(repo)
    ok("undo")
    ok("checkpoint", "show", 2)
    limits.prune()
    assert dot_git() == before


def test_git_settings_cannot_bend_the_bytes_or_run_anything(repo, scratch, monkeypatch):
    ran = scratch / "ran"
    repo.write(".gitattributes", "* text=auto eol=lf ident filter=bend\n")
    repo.write("build/source.txt", "$Id: 1 $\r\n")
    (scratch / "excludes").write_text("*\n")
    for key, value in {
        "core.autocrlf": "true",
        "core.fsmonitor": f"touch {ran}",
        "core.excludesFile": str(scratch / "excludes"),
        "filter.bend.clean": f"touch {ran}",
        "filter.bend.smudge": f"touch {ran}",
    }.items():
        repo.git("config", "--global", key, value)
        repo.git("config", key, value)
    monkeypatch.setenv("GIT_OBJECT_DIRECTORY", str(scratch / "nowhere"))
    before = content(repo.path)
    with call(repo):
        shutil.rmtree("build")
    ok("undo")
    assert content(repo.path) == before
    assert not ran.exists()


def test_it_restores_after_git_has_pruned_everything(repo):
    before = wreck(repo)
    repo.git("add", "-A")
    repo.git("commit", "--amend", "-m", "without the files")
    repo.git("reflog", "expire", "--expire=now", "--all")
    repo.git("gc", "--prune=now")
    ok("undo")
    assert content(repo.path) == before


def test_it_restores_without_dot_git(repo):
    before = wreck(repo)
    shutil.rmtree(".git")
    ok("undo")
    assert content(repo.path) == before


def test_it_restores_a_deleted_checkout_from_inside_or_outside(repo, scratch):
    for number in range(150):  # Enough to be saved as a pack.
        repo.write(f"src/{number}", str(number) * number)
    before = content(repo.path)
    os.chdir(scratch)
    with call(repo):
        shutil.rmtree(repo.path)
    ok("undo", "--checkout", repo.path)
    assert content(repo.path) == before
    script = 'cd "$1" && rm -r "$1" && "$2" undo --to 1'
    ran = spawn(["bash", "-c", script, "bash", repo.path, ROOT / "bin" / "ratchet"])
    assert ran.code == 0, ran.err
    assert content(repo.path) == before


def test_checkpoints_follow_a_renamed_folder(repo, scratch):
    before = wreck(repo)
    repo.path.rename(scratch / "renamed")
    ok("undo", cwd=scratch / "renamed")
    assert content(scratch / "renamed") == before
    assert not repo.path.exists()


def test_four_sessions_and_a_pruner_lose_nothing(repo):
    save(repo)
    work = """
for turn in range(15):
    name = f'{sys.argv[1]}-{turn}'
    open(name, 'w').write(name)
    saving.save('.', model.Reason(model.CALL, sys.argv[1]), only=[name] if turn % 2 else None)
"""
    sessions = [subprocess.Popen([*python(work), name]) for name in "abcd"]
    while any(session.poll() is None for session in sessions):
        limits.prune()
    assert [session.returncode for session in sessions] == [0] * 4
    before = content(repo.path)
    saved = ok("undo", "--to", 1, "--json").json["saved_as"]
    assert saved == 62
    ok("undo", "--to", 61)
    assert content(repo.path) == before


@pytest.mark.parametrize("action", [SAVE, UNDO], ids=["save", "restore"])
@pytest.mark.slow
def test_a_kill_at_any_rename_loses_nothing(scratch, action):
    for renames in range(30):
        repo = Repo.create(scratch / f"repo{renames}")
        before = content(repo.path)
        save(repo)
        repo.write("README.md", "changed")
        repo.write(".gitignore", "changed too")
        changed = content(repo.path)
        if action == UNDO:
            save(repo, model.CALL)
        ran = spawn(python(KILL_AT_RENAME.format(renames) + action), cwd=repo.path)
        if ran.code == 0:
            break
        assert ran.code == -signal.SIGKILL, ran.err
        if action == SAVE:
            save(repo, model.CALL)
        assert "damaged" not in ratchet("undo", cwd=repo.path).err
        assert content(repo.path) == before
        ok("undo", "--to", 2, cwd=repo.path)
        assert content(repo.path) == changed
    assert 3 <= renames < 29


def test_a_full_disk_fails_one_save_and_stops_an_undo_before_it_writes(repo):
    with call(repo):
        repo.write("README.md", "changed")
    repo.write("noise", random.Random(0).randbytes(50_000))
    before = content(repo.path)
    assert "File too large" in spawn(python(FULL_DISK + SAVE)).err
    assert "Nothing was undone" in spawn(python(FULL_DISK + UNDO)).err
    assert content(repo.path) == before
    assert ok("undo", "--json").json["files"] == {"README.md": "restored"}


def test_a_torn_last_line_is_no_damage(repo, state):
    before = wreck(repo)
    with next(state.glob("undo/stores/*/trees/*/log")).open("ab") as log:
        log.write(b'12345678 {"id": 3, "ti')
    assert ok("undo").err == ""
    assert content(repo.path) == before


@pytest.mark.parametrize("part", ["trees/*/index", "trees/*/log", "objects/pack/*.pack"])
def test_a_damaged_store_is_set_aside_and_the_person_is_told(repo, scratch, part):
    other = Repo.create(scratch / "other")
    intact = wreck(other)
    wreck(repo)
    limits.prune()
    folder = type(scratch)(trees.at(".").store.folder)
    damaged = next(folder.glob(part))
    damaged.chmod(0o600)
    damaged.write_bytes(b"rubbish\n")
    assert "store of checkpoints is damaged" in ratchet("doctor").out

    before = wreck(Repo(repo.write("README.md", "again").parent))
    assert "was damaged" in ok("undo").err
    assert content(repo.path) == before
    assert ok("undo", cwd=other.path).err == ""
    assert content(other.path) == intact


def test_one_damaged_blob_is_named_and_the_rest_comes_back(repo, state):
    blob = repo.git("rev-parse", "HEAD:README.md")
    wreck(repo)
    next(state.glob(f"undo/stores/*/objects/{blob[:2]}/{blob[2:]}")).write_bytes(b"rubbish")
    undone = ok("undo", "--json").json
    assert (list(undone["files"]), list(undone["left"])) == (["work/a.txt"], ["README.md"])
    assert "was damaged" in ok("gc").err


def test_a_large_blob_outlives_pruning(repo):
    for number in range(110):
        repo.write(f"{number}.txt", str(number))
    repo.write("deep/large", random.Random(0).randbytes(1_200_000))
    before = content(repo.path)
    with call(repo):
        shutil.rmtree("deep")
    limits.prune()
    ok("undo")
    assert content(repo.path) == before


def test_old_checkpoints_and_unused_stores_are_pruned(repo, state, monkeypatch):
    now = time.time()
    monkeypatch.setenv("RATCHET_NOW", clock.stamp(now - 8 * 86400))
    with call(repo):
        repo.write("old", "1")
    monkeypatch.delenv("RATCHET_NOW")
    before = wreck(repo)
    assert ok("gc", "--json").json["folders"]["undo"] > 0
    assert [saved.id for saved in history.checkpoints(trees.at("."))] == [3, 4]
    assert "2 checkpoints" in ratchet("doctor").out
    ok("undo")
    assert content(repo.path) == before
    ok("gc", env={"RATCHET_NOW": clock.stamp(now + 8 * 86400)})
    assert list(state.glob("undo/stores/*")) == []


def test_saves_start_the_pruning_that_holds_all_stores_to_the_total(scratch, monkeypatch):
    files = {"ratchet.toml": "[undo]\nmax_total_mb = 2\n"}
    repos = [Repo.create(scratch / name, files) for name in "ab"]
    rng = random.Random(0)
    for _ in range(12):
        for repo in repos:
            before = content(repo.path)
            with call(repo):
                repo.write("noise", rng.randbytes(100_000))
    assert limits.total_size() > 2 * trees.MB
    monkeypatch.delenv("RATCHET_UPKEEP")
    save(repo)
    deadline = time.monotonic() + 60
    while limits.total_size() > 2 * trees.MB:
        assert time.monotonic() < deadline
        time.sleep(0.05)
    limits.prune()  # Waits for the other to end.
    ok("undo", cwd=repo.path)
    assert content(repo.path) == before

"""A board stays with its repo, wherever that is moved, and with no other."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from ratchet import session_worktrees, store
from ratchet.store import repos, schema
from tests.support.board import claimed, new, place, refused, session, sql, start
from tests.support.repo import Repo
from tests.support.run import hook, ok, ratchet_process


def titles(repo):
    return [each["title"] for each in ok("task", "list", "--json", cwd=repo.path).json]


def move(repo, name):
    return Repo(repo.path.rename(repo.path.with_name(name)))


def clone(repo, name):
    repo.git("clone", "-q", ".", f"../{name}")
    return Repo(repo.path.with_name(name))


@pytest.fixture
def demo(scratch):
    """A repo with one task, which has a note. It is not the current folder, so it can be moved."""
    repo = Repo.create(scratch / "home" / "demo")
    new("First", cwd=repo.path)
    ok("task", "note", 1, "a note", cwd=repo.path)
    return repo


def test_every_projection_that_names_a_repo_moves_with_it():
    named = {table.name for table in schema.metadata.tables.values() if "repo" in table.columns}
    assert named - {"events"} == set(repos.FILED_BY_REPO)


def test_a_moved_repo_keeps_its_history_and_evidence_and_the_log_is_only_added_to(demo):
    ok("state", "set", "objective", "Ship it", cwd=demo.path)
    log = sql("SELECT * FROM events")
    moved = move(move(demo, "between"), "moved")
    ok("task", "note", 1, "another note", cwd=moved.path)
    back = move(moved, "demo")
    shown = ok("task", "show", 1, cwd=back.path).out
    assert shown.index("a note") < shown.index("another note")
    assert place(cwd=back.path)["repo"] == str(back.path)
    assert "Ship it" in ok("receipt", cwd=back.path).out
    assert sql("SELECT * FROM events")[: len(log)] == log
    ok("db", "verify")


def test_a_moved_repo_keeps_its_lever(demo):
    demo.commit({"lever.txt": "1\n"})
    scorer = "wc -l < lever.txt"
    ok("lever", "init", "--goal", "Up", "--lever", "lever.txt", "--scorer", scorer, cwd=demo.path)
    agent = ("--agent", "shell", "--agent-command", "echo 2 >> lever.txt", "--iterations", 1)
    ok("lever", "start", *agent, cwd=demo.path)
    before = ok("lever", "show", 1, cwd=demo.path).out
    moved = move(demo, "moved")
    assert ok("lever", "show", 1, cwd=moved.path).out == before
    ok("lever", "start", *agent, cwd=moved.path)
    assert (moved.path / "lever.txt").read_text() == "1\n2\n2\n"


def test_a_hook_follows_the_move_and_tells_the_guard(demo):
    start("a", cwd=demo.path)
    held = claimed("a", cwd=demo.path)
    ok("task", "claim", held, "--worktree", "--session", "a", cwd=demo.path)
    moved = move(demo, "moved")
    assert held in hook("UserPromptSubmit", session_id="a", cwd=moved.path).context
    assert session_worktrees.read("a") == {held: str(moved.path / ".worktrees" / held)}
    assert session("a", cwd=moved.path)["repo"] == str(moved.path)


def test_an_approval_still_names_the_changed_file_after_a_move(demo):
    ok("task", "claim", 1, "--worktree", cwd=demo.path)
    demo.write(".worktrees/T-0001/new.py", "1\n")
    ok("task", "review", 1, "approve", "Good.", "--as-owner", cwd=demo.path)
    moved = move(demo, "moved")
    moved.write("ratchet.toml", "[review]\nrequired = true\n")
    moved.write(".worktrees/T-0001/new.py", "2\n")
    assert "approval: new.py" in refused("task", "status", 1, "done", "--why", "x", cwd=moved.path)


def test_a_worktree_outside_the_repo_stays_linked(demo):
    outside = Repo(demo.path.with_name("outside"))
    ok("task", "claim", 1, "--worktree", outside.path, cwd=demo.path)
    moved = move(demo, "moved")
    assert place(cwd=moved.path)["worktree"] == str(outside.path)
    assert outside.git("branch", "--show-current") == "task/T-0001"


@pytest.mark.parametrize("is_seen_first", [True, False])
def test_an_unrelated_repo_at_the_old_path_starts_empty(demo, is_seen_first):
    ok("task", "claim", 1, "--worktree", cwd=demo.path)
    moved = move(demo, "moved")
    if is_seen_first:
        titles(moved)
    other = Repo.create(demo.path, {"other.txt": "x\n"})
    namesake = other.worktree("T-0001")
    ran = ok("task", "list", cwd=other.path)
    assert (ran.out, "relink" in ran.err) == ("", False)
    new("Other", cwd=other.path)
    assert (titles(moved), titles(other)) == (["First"], ["Other"])
    assert place(cwd=moved.path)["worktree"] == str(moved.path / ".worktrees" / "T-0001")
    assert "a note" in ok("task", "show", 1, cwd=moved.path).out
    assert namesake.git("branch", "--show-current") == "T-0001"
    ok("db", "verify")


def test_two_repos_that_swap_places_keep_their_boards(demo):
    other = Repo.create(demo.path.with_name("other"))
    new("Other", cwd=other.path)
    aside = move(demo, "aside")
    move(other, "demo")
    move(aside, "other")
    assert (titles(demo), titles(other)) == (["Other"], ["First"])


def test_a_copy_starts_empty_and_leaves_the_original_whole(demo):
    ok("task", "claim", 1, "--worktree", cwd=demo.path)
    copy = Repo(shutil.copytree(demo.path, demo.path.with_name("copy")))
    assert titles(copy) == []
    new("Copied", cwd=copy.path)
    assert titles(Repo(demo.path / ".worktrees" / "T-0001")) == ["First"]
    moved = move(demo, "moved")
    assert (titles(copy), titles(moved)) == (["Copied"], ["First"])


def test_many_commands_at_once_move_the_board_once(demo):
    moved = move(demo, "moved")
    with ThreadPoolExecutor(6) as pool:
        runs = pool.map(lambda _: ratchet_process("task", "list", cwd=moved.path), range(6))
        assert all("First" in ran.out for ran in runs)
    assert sql("SELECT count(*) FROM events WHERE kind = 'repo.moved'") == [(1,)]


def test_a_move_that_was_killed_after_its_event_is_finished(demo, state):
    [record] = state.glob("repos/[!.]*")
    before = record.read_bytes()
    moved = move(demo, "moved")
    titles(moved)
    record.write_bytes(before)
    assert titles(moved) == ["First"]


def test_a_board_from_before_ids_is_adopted_by_the_repo_at_its_path(demo, state):
    shutil.rmtree(state / "repos")
    (demo.path / ".git" / "ratchet-id").unlink()
    assert titles(demo) == ["First"]
    assert titles(move(demo, "moved")) == ["First"]


@pytest.mark.parametrize("name", ["fresh", "demo"])
def test_an_empty_clone_offers_the_gone_repos_board_and_relink_brings_it(demo, name):
    fresh = clone(demo, "fresh")
    shutil.rmtree(demo.path)
    fresh = move(fresh, name)
    for command in (["task", "list"], ["board"], ["status"]):
        assert "same root commit" in ok(*command, cwd=fresh.path).err
    new("Second", cwd=fresh.path)
    done = ok("repo", "relink", demo.path, "--json", cwd=fresh.path).json
    assert done == {"repo": str(fresh.path), "from": str(demo.path), "tasks": 1, "set_aside": None}
    assert titles(fresh) == ["First", "Second"]
    assert "a note" in ok("task", "show", 1, cwd=fresh.path).out
    assert ok("repo", "list", cwd=fresh.path).out == f"{fresh.path}  present  2 tasks\n"
    assert "already" in refused("repo", "relink", ".", cwd=fresh.path)
    assert "No board" in refused("repo", "relink", "/nowhere", cwd=fresh.path)
    ok("db", "verify")


def test_relink_keeps_evidence_that_it_cannot_join(demo):
    fresh = clone(demo, "fresh")
    ok("state", "set", "objective", "Old aim", cwd=demo.path)
    ok("state", "set", "objective", "New aim", cwd=fresh.path)
    aside = ok("repo", "relink", demo.path, "--json", cwd=fresh.path).json["set_aside"]
    assert "Old aim" in ok("receipt", cwd=fresh.path).out
    ok("repo", "relink", aside, cwd=demo.path)
    assert "New aim" in ok("receipt", cwd=demo.path).out
    ok("db", "verify")


def test_an_export_with_a_move_is_relinked_on_another_machine(demo, scratch, monkeypatch):
    moved = move(demo, "moved")
    titles(moved)
    exported = ok("db", "export").out
    assert [json.loads(line)["kind"] for line in exported.splitlines()][-1] == "repo.moved"
    fresh = clone(moved, "fresh")
    shutil.rmtree(moved.path)
    monkeypatch.setenv("RATCHET_HOME", str(scratch / "elsewhere"))
    ok("db", "import", "-", stdin=exported)
    assert "ratchet repo relink" in ok("task", "list", cwd=fresh.path).err
    ok("repo", "relink", moved.path, cwd=fresh.path)
    assert "a note" in ok("task", "show", 1, cwd=fresh.path).out


def test_listing_repos_creates_no_database(repo):
    assert [each["present"] for each in ok("repo", "list", "--json").json] == [True]
    assert not store.exists()


def test_a_backup_from_before_two_moves_is_restored_to_where_the_repo_is_now(demo, scratch):
    ok("db", "backup", scratch / "before.db")
    once = move(demo, "once")
    titles(once)
    twice = move(once, "twice")
    titles(twice)
    stranger = Repo.create(demo.path)
    titles(stranger)
    for _ in range(2):
        ok("db", "restore", scratch / "before.db")
        assert (titles(twice), titles(stranger)) == (["First"], [])
    ok("db", "verify")


def test_a_backup_from_after_a_swap_is_restored_as_it_is(demo, scratch):
    other = Repo.create(demo.path.with_name("other"))
    new("Second", cwd=other.path)
    parked = move(demo, "parked")
    other = move(other, "demo")
    demo = move(parked, "other")
    before = (titles(demo), titles(other))
    ok("db", "backup", scratch / "after.db")
    ok("db", "restore", scratch / "after.db")
    assert (titles(demo), titles(other)) == before == (["First"], ["Second"])


def test_the_briefing_offers_a_gone_repos_board_only_to_its_clone(demo):
    fresh = clone(demo, "fresh")
    shutil.rmtree(demo.path)
    assert f"ratchet repo relink {demo.path}" in start("a", cwd=fresh.path).out
    unrelated = Repo.create(demo.path.with_name("unrelated"))
    unrelated.git("commit", "-q", "--amend", "-m", "Another root")
    assert "relink" not in start("b", cwd=unrelated.path).out


def test_the_briefing_offers_an_imported_board_by_its_folders_name(demo, scratch, monkeypatch):
    exported = ok("db", "export").out
    (scratch / "home" / "work").mkdir()
    fresh = Repo(clone(demo, "fresh").path.rename(scratch / "home" / "work" / "demo"))
    shutil.rmtree(demo.path)
    monkeypatch.setenv("RATCHET_HOME", str(scratch / "elsewhere"))
    ok("db", "import", "-", stdin=exported)
    assert f"ratchet repo relink {demo.path}" in start("a", cwd=fresh.path).out

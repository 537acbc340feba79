"""A task's change as it is shown, and a verdict that is bound to it."""

import json

import pytest

from ratchet.board import caller, reviews
from ratchet.errors import RatchetError
from ratchet.vcs import checkout
from ratchet.views import diff
from tests.support.board import new, task
from tests.support.projects import caller_in
from tests.support.repo import Repo
from tests.support.run import ok

LINES = "".join(f"line {number}\n" for number in range(1, 31))
SECRET = "hunter2hunter2"


@pytest.fixture
def work(repo):
    repo.commit({"app.py": LINES, "old.txt": "a\nb\nc\n", "gone.txt": "bye\n"})
    new("T", "-c", "works")
    return Repo(ok("task", "claim", 1, "--worktree").out.splitlines()[-1])


@pytest.fixture
def owner(repo):
    return caller.of_owner(checkout.find(str(repo.path)))


def files(owner, **options):
    return {file.path: file for file in diff.read(owner, "1", **options).files}


def test_every_kind_of_change_is_described(work, owner):
    work.commit({"app.py": LINES.replace("line 20\n", "twenty\n")})
    work.git("mv", "old.txt", 'new "é".txt')
    (work.path / "gone.txt").unlink()
    (work.path / "logo.png").write_bytes(b"\x89PNG\0")
    (work.path / "latin.txt").write_bytes("déjà vu, café crème".encode("cp1252"))
    work.write("big.txt", "x\n" * 600_000)
    work.write("huge.txt", "y\n" * 3_000_000)
    work.write(".gitattributes", "* -diff\n")
    found = files(owner)
    (hunk,) = found["app.py"].hunks
    assert [line[:4] for line in hunk.lines[2:5]] == [
        ("context", 19, 19, "line 19"),
        ("removed", 20, None, "line 20"),
        ("added", None, 20, "twenty"),
    ]
    assert found["app.py"].new_blob == work.git("rev-parse", "HEAD:app.py")
    assert (found['new "é".txt'].status, found['new "é".txt'].old_path) == ("renamed", "old.txt")
    assert (found["gone.txt"].status, found["gone.txt"].removed) == ("deleted", 1)
    assert found["logo.png"].binary
    assert found["big.txt"].too_large
    assert found["huge.txt"].too_large
    assert found["latin.txt"].hunks[0].lines == [("added", None, 1, "déjà vu, café crème", True)]


def test_in_the_main_checkout_the_base_is_the_content_at_the_claim(repo, owner):
    repo.write("mine.txt", "the person's own\n")
    new()
    assert files(owner) == {}
    ok("task", "claim", 1)
    repo.write("work.txt", "work\n")
    assert list(files(owner)) == ["work.txt"]


def test_the_values_of_an_env_file_never_appear(work, owner):
    work.write(".env", f"API_TOKEN={SECRET}\nHOST=inner.example\n")
    work.write("copy.txt", f"API_TOKEN={SECRET}\nHOST=inner.example\n")
    work.write("api/.env.local", "PIN=4711x\n")
    work.write("app.py", f"connect('{SECRET}')\n")
    shown = json.dumps(diff.read(owner, "1").as_json())
    assert "connect(" in shown
    assert not [value for value in (SECRET, "inner.example", "4711x") if value in shown]


def test_since_the_last_review_leaves_out_what_the_base_brought(work, owner, repo):
    work.commit({"first.py": "1\n"})
    with pytest.raises(RatchetError, match="has not been reviewed"):
        files(owner, since_review=True)
    reviews.review(owner, "1", "changes", "More", as_owner=True)
    repo.commit({"theirs.py": "x\n"})
    work.git("merge", "-q", "--no-edit", "main")
    work.write("second.py", "2\n")
    assert list(files(owner, since_review=True)) == ["second.py"]


def test_a_landed_task_still_shows_its_change(work, owner):
    work.commit({"first.py": "1\n"})
    ok("task", "check", 1, 1)
    reviews.review(owner, "1", "approve", "", as_owner=True)
    ok("task", "land", 1)
    assert list(files(owner)) == ["first.py"]


def test_a_verdict_is_bound_to_what_was_shown(work, owner):
    shown = diff.read(owner, "1").tree
    work.write("late.py", "late\n")
    with pytest.raises(reviews.ContentChanged) as refusal:
        reviews.review(owner, "1", "approve", "Fine", as_owner=True, expected_tree=shown)
    assert refusal.value.files == list(files(owner, since_tree=shown)) == ["late.py"]
    assert "task.review" not in [event["kind"] for event in task()["events"]]
    now = refusal.value.tree
    assert reviews.review(owner, "1", "approve", "", as_owner=True, expected_tree=now)[1] is None


def test_a_caller_is_not_the_owner_unless_its_face_says_so(work, repo):
    with pytest.raises(RatchetError, match="Only the owner"):
        reviews.review(caller_in(repo), "1", "approve", "Fine", as_owner=True)


def test_the_command_shows_a_header_and_keeps_escapes_as_text(work):
    work.write("Makefile", "test:\n\ttrue\n")
    work.write("evil\x1b[2J.txt", "\x1b]0;title\x07\n")
    ok("task", "handoff", 1, "All there")
    shown = ok("task", "diff", 1).out
    for part in ("1. [ ] works", "All there", "check test (not run)", "+\\x1b]0;title\\x07"):
        assert part in shown
    assert "\x1b" not in shown
    assert "@@" not in ok("task", "diff", 1, "--stat").out
    data = ok("task", "diff", 1, "--json").json
    assert (data["added"], len(data["files"])) == (3, 2)
    ok("task", "review", 1, "changes", "No", "--as-owner", "--tree", data["tree"])
    assert ok("task", "diff", 1, "--since-review", "--json").json["files"] == []

import pytest

from tests.support.delivery import GATES
from tests.support.run import ok


def test_submit_merges_main_and_reuses_its_one_change(desk):
    number = desk.add()
    worktree = desk.start(number)
    worktree.commit({"one.txt": "1\n"})
    desk.push({"late.txt": "new\n"})
    first = desk.submit(number)
    assert first["gates"] == [{"name": "unbroken", "status": "passed"}]
    assert (worktree.path / "late.txt").exists()
    assert desk.state(number) == "in-review"
    worktree.commit({"two.txt": "2\n"})
    assert desk.submit(number)["pr"] == first["pr"]
    assert [change.head for change in desk.backend.open_changes()] == [
        worktree.git("rev-parse", "HEAD")
    ]


def test_a_conflict_is_undone(desk):
    number = desk.add()
    worktree = desk.start(number)
    worktree.commit({"README.md": "mine\n"})
    head = worktree.git("rev-parse", "HEAD")
    desk.push({"README.md": "theirs\n"})
    refusal = desk.submit(number, code=4)
    assert (refusal["result"], refusal["files"]) == ("conflict", ["README.md"])
    assert (worktree.git("rev-parse", "HEAD"), worktree.git("status", "--porcelain")) == (head, "")


def test_a_red_gate_offers_nothing_even_if_the_change_removes_it(desk):
    number = desk.add()
    worktree = desk.start(number)
    worktree.commit({"broken": "", "GATES.md": GATES.replace("test ! -e broken", "true")})
    refusal = desk.submit(number, code=5)
    assert (refusal["result"], refusal["gate"]) == ("red", "unbroken")
    assert (desk.state(number), desk.backend.open_changes()) == ("in-progress", [])


def test_only_committed_work_is_offered(local):
    number = local.add()
    assert local.submit(number, code=4)["result"] == "not-held"
    worktree = local.start(number)
    assert local.submit(number, code=4)["result"] == "empty"
    worktree.write("forgotten.txt", "1\n")
    assert local.submit(number, code=4)["files"] == ["forgotten.txt"]
    worktree.commit()
    assert "ratchet task check T-0001 1" in local.submit(number)["warnings"][0]


def test_a_gate_that_rewrites_a_file_has_not_judged_the_commit(local):
    local.push({"GATES.md": GATES.replace("test ! -e broken", "echo fixed > README.md")})
    number = local.add()
    local.start(number).commit({"one.txt": "1\n"})
    assert local.submit(number, code=4)["files"] == ["README.md"]


def test_a_worker_whose_claim_was_taken_over_cannot_submit(desk):
    number = desk.add()
    worktree = desk.start(number, "bob")
    worktree.commit({"one.txt": "1\n"})
    worktree.write(".ratchet-owner", "ann\n")
    assert desk.submit(number, code=3)["result"] == "foreign"


@pytest.mark.parametrize(
    ("body", "code"),
    [
        (b"Closes #1", 0),
        (b"Closes #T-0001\n\nDone.", 0),
        (b"\xef\xbb\xbfCloses #1\r\n\r\nDone.\r\n", 0),
        ("Closes #1\r\n".encode("utf-16"), 0),
        (b"Closes #12\n", 2),
        (b"Closes #1 and #2\n", 2),
        (b"\nCloses #1\n", 2),
        (b"closes #1\n", 2),
        (b"", 2),
    ],
)
@pytest.mark.slow
def test_the_description_begins_by_closing_the_item(local, scratch, body, code):
    number = local.add()
    local.start(number).commit({"one.txt": "1\n"})
    (scratch / "body").write_bytes(body)
    local.deliver("submit", "--issue", number, "--body-file", scratch / "body", code=code)
    assert local.state(number) == ("in-progress" if code else "in-review")


def test_a_submission_on_the_board_names_its_gates_runs(local):
    number = local.add()
    local.submitted(number)
    [offered] = [each for each in local.backend.records(number) if each.kind == "submission"]
    [run] = offered.data["runs"]
    assert run in ok("state", "get", "runs").out

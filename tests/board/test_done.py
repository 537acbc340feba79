"""The honest route to done, and each short cut."""

import pytest

from tests.support.agent import Agent
from tests.support.board import new, refused, task
from tests.support.repo import Repo
from tests.support.run import ok, ratchet

DONE = ("task", "status", 1, "done")
APPROVE = ("task", "review", 1, "approve", "Read it")
LINES = "".join(f"line {number}\n" for number in range(30))


@pytest.fixture
def lead(repo, scratch):
    return Agent.start("lead", scratch)


@pytest.fixture
def work(repo, lead):
    """The worktree of a task that lacks only its review. Its work is not committed."""
    repo.commit({"app.py": LINES})
    new("T", "-c", "works")
    worktree = Repo(lead.ok("task", "claim", 1, "--worktree").out.splitlines()[-1])
    worktree.write("app.py", LINES + "the work\n")
    worktree.write("new.py", "new\n")
    lead.subagent("impl", "ratchet:implementer").ok("task", "check", 1, 1)
    return worktree


@pytest.fixture
def approved(work):
    ok(*APPROVE, "--as-owner")
    return work


def test_done_needs_an_approval(work):
    assert "`ratchet task review T-0001 approve" in refused(*DONE)


def test_a_reviewer_subagent_approves(work, lead):
    lead.subagent("rev", "ratchet:reviewer").ok(*APPROVE)
    lead.ok(*DONE)
    assert [e["agent"] for e in task()["events"] if e["agent"]] == ["impl", "rev"]


def test_another_session_approves(work, scratch):
    Agent.start("other", scratch).ok(*APPROVE)
    ok(*DONE)


@pytest.mark.parametrize(
    ("agent", "role", "why"),
    [
        (None, None, "held the task"),
        ("impl", "ratchet:implementer", "did some of the task's work"),
        ("impl", "ratchet:reviewer", "did some of the task's work"),
        ("fresh", "general-purpose", "held the task"),
    ],
)
def test_self_review_does_not_count(work, lead, agent, role, why):
    assert why in (lead.subagent(agent, role) if agent else lead).ok(*APPROVE).out
    assert why in refused(*DONE)


def test_a_reviewer_whose_transcript_lacks_the_call_does_not_count(work, lead, monkeypatch):
    monkeypatch.setattr("ratchet.hosts.transcripts._LAG_SECONDS", 0)
    lead.subagent("rev", "ratchet:reviewer").ok(*APPROVE, on_record=False)
    assert "transcript" in refused(*DONE)


@pytest.mark.parametrize("named", ["invented", "other"])
def test_an_invented_or_borrowed_session_does_not_count(work, lead, scratch, named):
    Agent.start("other", scratch)
    lead.ok(*APPROVE, "--session", named)
    ok(*APPROVE, "--session", named)
    assert "names another session" in refused(*DONE)
    assert [e["session"] for e in task()["events"] if e["kind"] == "task.review"] == [named] * 2


@pytest.mark.parametrize("env", [{}, {"RATCHET_SESSION_ID": "invented"}])
def test_an_unregistered_writer_does_not_count(work, env):
    ok(*APPROVE, env=env)
    assert "not a registered session" in refused(*DONE)


def test_a_reviewer_who_later_holds_the_task_no_longer_counts(work, scratch):
    other = Agent.start("other", scratch)
    other.ok(*APPROVE)
    ok("task", "status", 1, "ready")
    other.ok("task", "claim", 1)
    assert "held the task" in refused(*DONE)


def test_the_latest_verdict_stands(approved, lead):
    lead.subagent("rev", "ratchet:reviewer").ok("task", "review", 1, "changes", "No tests")
    lead.ok(*APPROVE)
    assert 'asks for changes: "No tests"' in refused(*DONE)


@pytest.mark.parametrize("name", ["app.py", "untracked.py"])
def test_an_edit_after_approval_is_named(approved, name):
    approved.write(name, "sneaked in")
    assert f"changed after its approval: {name}." in refused(*DONE)


def test_merging_an_edit_made_after_approval_does_not_hide_it(approved, repo):
    approved.commit()
    repo.git("merge", "task/T-0001")
    approved.commit({"late.py": "sneaked in"})
    repo.git("merge", "task/T-0001")
    assert "late.py" in refused(*DONE)


def test_removing_the_worktree_does_not_hide_an_edit_that_was_seen(approved, repo):
    approved.commit({"late.py": "sneaked in"})
    refused(*DONE)
    repo.git("worktree", "remove", str(approved.path))
    assert "late.py" in refused(*DONE)


def test_an_item_cannot_be_dropped_quietly(work):
    ok("task", "edit", 1, "-c", "hard part")
    ok(*APPROVE, "--as-owner")
    assert "unchecked items: 2. hard part" in refused(*DONE)
    assert "--why" in refused("task", "edit", 1, "--remove-item", 2)
    ok("task", "edit", 1, "--remove-item", 2, "--why", "too hard")
    assert "checklist changed after its approval" in refused(*DONE)


@pytest.mark.parametrize("then", ["nothing", "merge", "sync", "remove"])
@pytest.mark.parametrize("rebase", [False, True])
@pytest.mark.slow
def test_committing_rebasing_and_merging_keep_the_approval(approved, repo, rebase, then):
    approved.commit()
    repo.commit({"app.py": "someone else's\n" + LINES})
    if rebase:
        approved.git("rebase", "main")
    if then != "nothing":
        repo.git("merge", "--no-edit", "task/T-0001")
    if then == "sync":
        approved.git("merge", "main")
    if then == "remove":
        repo.git("worktree", "remove", str(approved.path))
    ok(*DONE)


def test_a_rebase_that_changes_the_diff_needs_a_new_approval(approved, repo):
    approved.commit()
    repo.commit({"other.py": "x"})
    approved.git("rebase", "main")
    approved.commit({"new.py": "altered\n"})
    assert "new.py" in refused(*DONE)


def test_a_commit_on_main_after_approval_is_a_change(repo):
    new("T")
    ok("task", "claim", 1)
    ok(*APPROVE, "--as-owner")
    repo.commit({"late.py": "x"})
    assert "late.py" in refused(*DONE, "--why", "nothing to do")


def test_a_review_binds_no_checkout(repo):
    new("T")
    assert "not bound" in ok(*APPROVE, "--as-owner", cwd=repo.worktree("elsewhere").path).err
    assert "task.bound" not in [event["kind"] for event in task()["events"]]


def test_unreviewed_skips_only_the_approval_and_leaves_a_note(work):
    ok("task", "uncheck", 1, 1)
    assert "unchecked" in refused(*DONE, "--unreviewed")
    ok("task", "check", 1, 1)
    ok("task", "handoff", 1, "Finished", "--status", "done", "--unreviewed")
    assert "unreviewed" in task()["events"][-2]["data"]["text"]


@pytest.mark.parametrize(("args", "flag"), [(DONE, "--unreviewed"), (APPROVE, "--as-owner")])
def test_an_agent_is_not_the_owner(work, lead, args, flag):
    assert "guardrail:owner-only" in lead.announce(*args, flag).reason
    lead.announce(*args)  # As when the flag comes from something that the guard cannot read.
    assert "Only the owner" in ratchet(*args, flag).err
    assert "Only the owner" in ratchet(*args, flag, env={"RATCHET_LAUNCHED_BY": "platform"}).err
    ok(*args, flag)


def test_a_session_that_checked_items_without_claiming_does_not_count(work, scratch):
    other = Agent.start("other", scratch)
    other.ok("task", "uncheck", 1, 1)
    other.ok("task", "check", 1, 1)
    other.ok(*APPROVE)
    assert "checked its items" in refused(*DONE)


def test_the_branch_of_a_removed_worktree_shows_a_later_edit(approved, repo):
    approved.commit({"late.py": "sneaked in"})
    repo.git("merge", "task/T-0001")
    repo.git("worktree", "remove", str(approved.path))
    assert "late.py" in refused(*DONE)


def test_a_proof_that_changes_approved_content_needs_a_new_approval(work):
    ok("task", "edit", 1, "--proof", "1=echo run >> new.py", "--why", "a formatter")
    assert "the proof itself changed new.py" in ok("task", "check", 1, 1).err
    ok(*APPROVE, "--as-owner")
    assert "changed after its approval: new.py" in refused(*DONE)


def test_reopening_voids_the_approval(approved):
    ok(*DONE)
    ok("task", "status", 1, "backlog")
    ok("task", "claim", 1)
    assert "has not been approved" in refused(*DONE)


def test_another_session_cannot_let_go_of_live_work(work, scratch):
    ran = Agent.start("other", scratch).run("task", "status", 1, "ready")
    assert (ran.code, task()["session"]) == (1, "lead")


def test_done_says_that_the_work_is_uncommitted(approved):
    assert "uncommitted work" in ok(*DONE).err


def test_done_says_that_the_work_is_unmerged(approved):
    approved.commit()
    assert "Merge task/T-0001." in ok("task", "handoff", 1, "Over", "--status", "done").err


def test_done_says_that_a_merged_worktree_can_go(approved, repo):
    approved.commit()
    repo.git("merge", "task/T-0001")
    assert "`git worktree remove " in ok(*DONE).err


def test_done_leaves_a_worktree_that_it_did_not_make_alone(repo):
    new("T")
    ok("task", "claim", 1, cwd=repo.worktree("mine").path)
    assert ok(*DONE, "--why", "Nothing to do", "--unreviewed").err == ""

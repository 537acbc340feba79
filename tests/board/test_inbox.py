"""The inbox: each kind of item comes with its cause, and goes when its command is run."""

import json
import shlex

from ratchet import store
from ratchet.board import herd_lock
from ratchet.loops import runs
from ratchet.store import events
from ratchet.vcs import checkout, content
from tests.support.board import at, claimed, held, new, refused, start
from tests.support.repo import Repo
from tests.support.run import hook, ok


def inbox(*flags, **options):
    return ok("inbox", "--json", *flags, **options).json


def kinds(**options):
    return [item["kind"] for item in inbox(**options)]


def deal_with(item, **options):
    return ok(*shlex.split(item["command"])[1:], **options)


def in_review(repo):
    task_id = new()
    path = ok("task", "claim", task_id, "--worktree", "--session", "a").out.splitlines()[-1]
    work = Repo(repo.path / path)
    (work.path / "parser.py").write_text("one = 1\n")
    work.commit()
    ok("task", "status", task_id, "review", "--session", "a")
    return work


def shell(command, **options):
    return hook("PreToolUse.Bash", tool_input={"command": command}, **options)


def herd_event(repo, kind, **data):
    with store.writing() as db:
        events.append_unchecked(
            db, repo=str(repo.path), subject="herd", kind=kind, session="terminal", data=data
        )


def escalate(repo, issue, key):
    facts = {"ref": "it", "log": None, "what": "It crashed.", "action": "Read the log."}
    herd_event(repo, "herd.escalation", issue=issue, key=key, givesUp=bool(issue), **facts)


def dispatch(repo, issue):
    words = dict.fromkeys(("ref", "owner", "adapter", "process", "boot", "log"), "x")
    herd_event(repo, "herd.dispatch", issue=issue, claims=0, retries=0, answers=[], **words)


def test_an_empty_inbox_says_so(repo):
    assert ok("inbox").out == "Nothing needs you.\n"
    assert inbox() == inbox("--all-repos") == []


def test_a_question_blocks_its_task_until_it_is_answered(repo):
    claimed("a", env=at(0))
    ok("task", "ask", 1, "Keep the flag?", "--session", "a", env=at(0))
    assert held() == ("blocked", "a")
    [item] = inbox()
    assert (item["kind"], item["task"], item["text"]) == ("question", "T-0001", "Keep the flag?")
    assert ok("inbox", env=at(5)).out.split()[:3] == ["question", "5m", "T-0001"]
    deal_with(item, env=at(5))
    assert held() == ("in_progress", "a")
    assert inbox(env=at(5)) == []
    assert "no open question" in refused("task", "answer", 1, "Yes")


def test_an_answer_for_a_dead_holder_goes_to_the_queue_with_the_task(repo):
    claimed("a", env=at(0))
    ok("task", "ask", 1, "Keep the flag?", "--session", "a", env=at(0))
    ok("task", "answer", 1, "Keep it", env=at(500))
    assert held()[0] == "ready"
    assert "Keep it" in ok("task", "claim", 1, "--session", "b").out


def test_only_the_holder_asks_and_only_the_owner_answers(repo):
    assert "task claim" in refused("task", "ask", new(), "Why?")
    ok("task", "claim", 1, "--session", "a")
    assert "held by" in refused("task", "ask", 1, "Why?", "--session", "b")
    ok("task", "ask", 1, "Why?", "--session", "a")
    assert "owner-only" in shell("ratchet task answer 1 Because").reason
    launched = {"RATCHET_LAUNCHED_BY": "platform"}
    assert "Only the owner" in refused("task", "answer", 1, "Because", env=launched)
    assert held() == ("blocked", "a")


def test_work_goes_from_review_to_land_to_gone(repo):
    in_review(repo)
    for kind in ("review", "land"):
        [item] = inbox()
        assert item["kind"] == kind
        deal_with(item)
    assert inbox() == []
    assert (repo.path / "parser.py").exists()


def test_a_verdict_is_of_the_content_that_it_saw(repo):
    work = in_review(repo)
    ok("task", "review", 1, "approve", "Fine", "--as-owner")
    (work.path / "parser.py").write_text("one = 2\n")
    assert kinds() == ["review"]
    ok("task", "review", 1, "changes", "No", "--as-owner")
    assert kinds() == []


def test_work_with_no_verdict_is_not_hashed(repo, monkeypatch):
    in_review(repo)
    monkeypatch.delattr(content, "tree_hash")
    assert kinds() == ["review"]


def test_done_and_unmerged_work_is_to_be_landed(repo):
    in_review(repo)
    ok("task", "review", 1, "approve", "Fine", "--as-owner")
    ok("task", "status", 1, "done", "--why", "It works")
    [item] = inbox()
    assert item["kind"] == "land"
    deal_with(item)
    assert inbox() == []


def test_blocked_and_orphaned_tasks_say_why(repo):
    for session in "ab":
        claimed(session, env=at(0))
    ok("task", "handoff", 1, "Next: escapes", "--session", "a", env=at(0))
    ok("task", "status", 2, "blocked", "--why", "No key", "--session", "b", env=at(0))
    assert kinds(env=at(1)) == ["blocked"]
    items = inbox(env=at(500))
    assert [(item["kind"], item["text"]) for item in items] == [
        ("blocked", "No key"),
        ("orphaned", "Next: escapes"),
    ]
    for item in items:
        deal_with(item, env=at(500))
    assert inbox(env=at(500)) == []


def test_a_block_shows_once_until_it_is_allowed_or_old(repo):
    for _ in range(2):
        assert shell("cat .env", env=at(0)).decision == "deny"
    assert inbox(env=at(61)) == []
    [item] = inbox(env=at(1))
    assert (item["kind"], item["block"]) == ("guard", 1)
    deal_with(item, env=at(1))
    assert shell("cat .env", env=at(1)).decision != "deny"
    assert inbox(env=at(1)) == []


def test_an_escalation_stands_until_its_item_moves_on(repo):
    for number in (1, 2, 3):
        new("Work", "--ready")
        escalate(repo, number, "crash")
    escalate(repo, None, "cost:then")
    assert kinds() == ["escalation"] * 3 + ["budget"]
    assert inbox()[0]["command"] == "ratchet herd run --issue 1"
    dispatch(repo, 1)
    ok("task", "claim", 2)
    ok("task", "cancel", 3, "--why", "Not needed")
    assert inbox() == []


def test_a_loop_that_spent_its_limit_shows_until_the_next_run(repo):
    runs.start(str(repo.path), "terminal", "evolve", "a", {}).end("spent $2.00 of --max-spend 2")
    assert kinds() == ["budget"]
    runs.start(str(repo.path), "terminal", "evolve", "a", {})
    assert kinds() == []


def test_only_a_critical_defect_shows(repo):
    for severity in ("critical", "high"):
        ok("defect", "add", json.dumps({"summary": f"A {severity} one", "severity": severity}))
    [item] = inbox()
    assert (item["kind"], item["text"]) == ("defect", "A critical one")
    deal_with(item)
    assert inbox() == []


def test_all_repos_are_listed_as_one(repo, scratch):
    other = Repo.create(scratch / "home" / "other one")
    start("a")
    ok("task", "status", claimed("a"), "blocked", "--session", "a")
    ok("task", "ask", claimed("b", cwd=other.path), "Which?", "--session", "b", cwd=other.path)
    assert [(item["kind"], item["repo"]) for item in inbox("--all-repos")] == [
        ("question", str(other.path)),
        ("blocked", str(repo.path)),
    ]
    assert f"cd '{other.path}' && ratchet task answer" in ok("inbox", "--all-repos").out


def test_status_tells_verdicts_apart_and_gives_reasons(repo):
    for verdict in ("approve", "changes", None):
        task_id = claimed("a")
        ok("task", "status", task_id, "review", "--session", "a")
        if verdict:
            ok("task", "review", task_id, verdict, "Seen", "--as-owner")
    ok("task", "status", claimed("a"), "blocked", "--why", "No key", "--session", "a")
    lines = ok("status").out.splitlines()
    assert lines[0] == "inbox: 3 items (1 review · 1 land · 1 blocked). See `ratchet inbox`."
    remarks = {line.split()[0]: line.split(" · ")[-1] for line in lines if "T-0" in line}
    assert (remarks["T-0001"], remarks["T-0003"]) == ("approved", "unreviewed")
    assert (remarks["T-0002"], remarks["T-0004"]) == ("rejected", "No key")


def test_status_does_not_advise_starting_a_herd_that_runs(repo):
    (repo.path / "GATES.md").write_text("")
    new("Work", "-c", "works", "--ready")
    assert "ratchet herd run" in ok("status").out
    with herd_lock.alone(checkout.find("."), wait=0):
        status = ok("status").out
    assert "herd: running" in status
    assert "ratchet herd run" not in status

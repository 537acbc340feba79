"""`herd run --review`: who reviews, what lands, and what waits for a person."""

import json
import signal

import pytest

from ratchet.board import approved_plans
from ratchet.delivery.herd.review import review_briefing
from ratchet.delivery.herd.settings import AdapterSettings
from tests.support.delivery import GATES
from tests.support.herd import is_running, until
from tests.support.reviewed_herd import TEST, WEAKEN, ReviewedHerd, ci
from tests.support.run import ok, ratchet

slow = pytest.mark.hosts
HEAD = "0123abcd" + "0" * 32
MARK = "VERDICT 0123abcd:"


@pytest.fixture
def herd(local):
    return ReviewedHerd(local)


@pytest.fixture
def either(desk):
    return ReviewedHerd(desk)


def claude_result(text):
    return json.dumps({"type": "result", "is_error": False, "result": text})


def codex_message(text):
    return json.dumps({"type": "item.completed", "item": {"type": "agent_message", "text": text}})


@pytest.mark.parametrize(
    ("printed", "answer"),
    [
        (f"Fine.\n{MARK} approve\n", ("approve", "Fine.")),
        (f"**{MARK} Changes**\r\na.py:1 is wrong.", ("changes", "a.py:1 is wrong.")),
        (f"`{MARK} approve`", ("approve", "It gave no reasons.")),
        (f"{MARK} approve\nNo.\n{MARK} changes", ("changes", f"{MARK} approve\nNo.")),
        (claude_result(f"Fine.\n{MARK} approve"), ("approve", "Fine.")),
        (
            codex_message("Reading.") + "\n" + codex_message(f"No.\n{MARK} changes"),
            ("changes", "No."),
        ),
        (f"{MARK} approve\n" + claude_result("I could not tell."), None),
        (f"End it with `{MARK} approve` or `{MARK} changes` on a line of its own.", None),
        (f"> {MARK} approve", None),
        ("VERDICT ffffffff: approve", None),
        (f"{MARK} approve, if it is fixed", None),
        ("", None),
    ],
)
def test_a_verdict_is_a_line_of_the_last_message_that_names_the_commit(printed, answer):
    assert review_briefing.answer_in(printed, HEAD) == answer


@pytest.mark.parametrize(
    ("launch", "read_only"),
    [
        (["claude", "--dangerously-skip-permissions", "--model", "m"], "--tools=Read,Grep,Glob"),
        (
            ["/bin/codex", "exec", "--dangerously-bypass-hook-trust", "-m", "m"],
            "--sandbox=read-only",
        ),
    ],
)
def test_a_host_reviews_read_only_with_the_workers_model(launch, read_only):
    argv = review_briefing.command_line(AdapterSettings([*launch, "{prompt}"]), 1, "Review.")
    assert argv[0] == launch[0]
    assert {read_only, "--model=m", "Review."} <= set(argv)
    assert not any("dangerously" in word for word in argv)


def test_an_adapters_own_review_command_is_used_without_the_workers_template():
    adapter = AdapterSettings(
        ["claude"], review=["judge", "{issue}", "{prompt}"], prompt_template="Build."
    )
    assert review_briefing.command_line(adapter, 7, "Review.") == ["judge", "7", "Review."]


def test_a_submission_is_reviewed_landed_and_summed_up(herd):
    herd.plan("a")
    herd.script("review-1", "cp .ratchet/review-1/item-1.txt .ratchet/review-1.diff $here; approve")
    ran = herd.run("--review", "--once")
    assert (herd.desk.state(1), herd.desk.on_main("item-1.txt")) == ("closed", "turn 1")
    assert "+turn 1" in (herd.folder / "review-1.diff").read_text()
    assert (herd.folder / "item-1.txt").exists()
    assert "review-1" not in herd.repo.git("worktree", "list")
    assert ran.out.splitlines()[-4:] == [
        "Landed:",
        "  T-0001 Build a",
        "Waiting: nothing.",
        "Its 1 worker and 1 reviewer cost $0.14, of which $0.03 went on reviews.",
    ]


def test_without_the_flag_nothing_is_reviewed_or_merged(herd):
    herd.plan("a", b={"blocked_by": ["0001-a"]})
    ran = herd.run("--once")
    herd.desk.approve(1)
    herd.run("--once")
    assert (herd.desk.state(1), herd.events("review")) == ("in-review", [])
    assert ran.out.splitlines()[-5:] == [
        "Landed: nothing.",
        "Waiting:",
        "  T-0001 Build a: It needs a review and a merge.",
        "  T-0002 Build b: It comes after T-0001.",
        "Its 1 worker cost $0.11.",
    ]


@slow
def test_a_chain_advances_through_a_rejection(either):
    either.plan("a", b={"blocked_by": ["0001-a"]})
    either.script("review-1.1", "reject 'item-1.txt:1 needs a second line.'")
    either.review(1, 2)
    assert [either.desk.state(1), either.desk.state(2)] == ["closed", "closed"]
    assert either.verdicts(1) == ["changes", "approve"]
    assert "needs a second line" in either.feedback(1, 2)
    assert either.inbox() == []


@slow
def test_a_flag_waits_for_a_person_whatever_the_reviewer_does(either):
    desk = either.desk
    desk.push({"tests/test_sum.py": TEST})
    either.plan("a")
    either.script(1, WEAKEN)
    accepting = "ratchet task review 1 approve Fine --accept tests-weakened"
    either.script(
        "review-1", f"{accepting}; {accepting} --as-owner; approve 'Accept: tests-weakened'"
    )
    ran = either.review(1)
    assert "tests-weakened: " in (either.folder / "prompt-1.1").read_text()
    assert "tests-weakened" in ran.out.partition("Waiting:")[2]
    assert len(either.inbox()) == 1
    ratchet("deliver", "merge")
    assert (desk.state(1), either.verdicts(1)) == ("in-review", ["approve"])

    if desk.name == "local":
        ok("task", "review", 1, "approve", "Meant.", "--accept", "tests-weakened", "--as-owner")
    else:
        desk.hub.review(desk.pull_of(1), "APPROVED", "Accept: tests-weakened")
    either.review(1)
    assert (desk.state(1), either.verdicts(1), either.inbox()) == ("closed", ["approve"], [])


@slow
def test_high_risk_waits_for_a_person(either):
    either.plan(a={"risk": "high"})
    ran = either.review(1)
    assert (either.desk.state(1), either.verdicts(1)) == ("in-review", ["approve"])
    assert "high risk" in ran.out.partition("Waiting:")[2]
    assert len(either.inbox()) == 1


@slow
def test_a_held_change_that_a_person_merges_leaves_the_inbox(github):
    herd = ReviewedHerd(github)
    herd.plan(a={"risk": "high"})
    with ci(github), herd.running("--review"):
        until(lambda: "escalation" in herd.output)
        with github.hub.lock:
            github.hub.merge(github.pull_of(1))
        until(lambda: herd.events("landed"))
    assert herd.inbox() == []


@slow
def test_a_persons_rejection_of_a_commit_is_not_overruled(either):
    either.plan("a")
    either.run("--once")
    either.desk.reject(1)
    either.script("1.2", "claim; submit")
    ran = either.review(1)
    assert (either.desk.state(1), either.verdicts(1)) == ("in-review", ["approve"])
    assert "A person asked for changes" in ran.out


@slow
def test_a_reviewer_with_no_verdict_is_retried_and_then_escalated(herd):
    herd.plan("a")
    herd.script("review-1.1", "approve; exit 3")
    herd.script("review-1.2", 'printf "%s" "$1"')
    herd.script("review-1.3", "echo It looks good to me.")
    herd.review(1)
    assert (herd.desk.state(1), herd.verdicts(1)) == ("in-review", [None] * 3)
    (escalation,) = [item for item in herd.inbox() if item["kind"] == "escalation"]
    assert "no verdict after 3 reviewers" in escalation["text"]
    ok(*escalation["command"].split()[1:])
    assert (herd.desk.state(1), herd.launches()) == ("closed", ["dispatch"])


@slow
def test_a_reviewers_rate_limit_is_waited_out_and_is_no_failure(herd):
    herd.configure(reworkCap=0)
    herd.plan("a")
    herd.script("review-1.1", 'echo "Claude AI usage limit reached|$(($(date +%s) + 2))"; exit 1')
    herd.review(1)
    assert [each["ending"] for each in herd.events("review-exit")] == ["rate-limit", "clean"]
    assert (herd.desk.state(1), len(herd.events("adapter-wait"))) == ("closed", 1)


@slow
def test_unticked_criteria_go_back_to_the_worker(herd):
    herd.plan("a")
    herd.script("1.1", ': > "$here/ticked-1"; claim; build; submit; rm "$here/ticked-1"')
    herd.script("1.2", "claim; submit")
    herd.review(1)
    assert "ratchet task check T-0001 1" in herd.feedback(1, 2)
    assert (herd.desk.state(1), herd.verdicts(1)) == ("closed", ["approve"])


@slow
def test_a_reviewer_is_stopped_at_the_spend_limit(herd):
    herd.plan("a")
    herd.script("review-1", "sleep 600")
    ran = herd.run("--review", "--max-spend", 0.12)
    assert [each["ending"] for each in herd.events("review-exit")] == ["spend-limit"]
    assert "cost $0.14" in ran.out


@slow
def test_limits_hold_while_a_landing_check_hangs(herd):
    # The check hangs only in a landing, and the commit to main leaves it no earlier pass to use.
    pid = herd.folder / "check-pid"
    check = f'[ -n "$RATCHET_ISSUE" ] || {{ echo $$ > {pid}.new; mv {pid}.new {pid}; sleep 600; }}'
    herd.desk.push({"GATES.md": GATES.replace("test ! -e broken", "sh slow.sh"), "slow.sh": check})
    herd.plan("a", "b")
    herd.script("review-1", "touch x; git add x; git commit -qm X; approve")
    herd.script(2, f"claim; until [ -e {pid} ]; do sleep 0.1; done; echo cost: 5; hang")
    with herd.running("--review", "--max-spend", 1) as process:
        until(lambda: herd.events("worker-exit", issue=2))
        assert herd.events("worker-exit", issue=2)[0]["ending"] == "spend-limit"
        assert is_running(int(pid.read_text()))
        process.terminate()
        process.wait(120)
    until(lambda: not is_running(int(pid.read_text())))
    assert herd.desk.state(1) == "in-review"


@slow
@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_the_summary_covers_a_restart(either, ending):
    either.plan("a", b={"blocked_by": ["0001-a"]})
    either.script("review-2.1", ': > "$here/reading"; sleep 600')
    with ci(either.desk), either.running("--review") as process:
        until((either.folder / "reading").exists)
        process.send_signal(ending)
        process.wait(120)
    assert ("Build b: It needs a review" in either.output) == (ending == signal.SIGINT)
    summary = either.review(2).out.partition("Summary")[2]
    assert "Build a" in summary
    assert f"Its 2 workers and 3 reviewers cost ${either.tally():.2f}" in summary
    assert "No agent was started" in either.run("--once").out


@slow
def test_a_dry_run_starts_no_reviewer(herd):
    herd.plan("a")
    herd.run("--once")
    assert "would review T-0001 with script" in herd.run("--review", "--dry-run").out
    assert herd.events("review") == []


def test_a_reviewer_is_given_the_tasks_approved_plan(herd):
    herd.plan("a")
    approved_plans.save("planner", "1. Port the {lexer} first")
    ok("task", "plan", "1", cwd=herd.repo.path, env={"RATCHET_SESSION_ID": "planner"})
    herd.review(1)
    assert "> 1. Port the {lexer} first" in (herd.folder / "prompt-1.1").read_text()

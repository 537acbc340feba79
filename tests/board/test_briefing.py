import pytest

from tests.support.board import at, claimed, fire, held, new, start
from tests.support.run import hook, ok, ratchet

pytestmark = pytest.mark.usefixtures("repo")

STANDARD = '[guardrails]\nprofile = "standard"\n'


def test_with_nothing_pending_it_is_one_line(repo):
    repo.write("ratchet.toml", STANDARD)
    new()
    assert start("a").context == "[ratchet] repo demo · session a · branch main · nothing pending"
    repo.write("AGENTS.md", "")
    assert start("a").context.endswith("main · rules: AGENTS.md · nothing pending")


def test_it_gives_own_work_then_abandoned_work_then_the_queue(repo):
    repo.write("AGENTS.md", "")
    claimed("dead", title="Abandoned", env=at(0))
    ok("task", "handoff", 1, "Lexer\nported", env=at(0))
    claimed("a", "-c", "one", title="Mine", env=at(90))
    claimed("other", title="Not mine", env=at(90))
    new("Next", "--ready", "-p", 1)
    new("Waits", "--ready", "--after", 4)
    repo.write("ratchet.toml", STANDARD + "[thresholds]\nlive_minute = 1\n")
    *lines, problem, guide = fire("SessionStart.compact", "a", env=at(91)).context.splitlines()
    assert lines == [
        "[ratchet] repo demo · session a · branch main",
        "rules: AGENTS.md",
        "Your tasks:",
        "  T-0002  in_progress  p3  Mine  (0/1)",
        "Left by dead sessions, and ready again:",
        "  T-0001  ready  p3  Abandoned · was held by dead",
        '    last handoff (2026-01-31T09:00:00.000Z): "Lexer ported"',
        "Ready (`ratchet task claim ID`):",
        "  T-0004  ready  p1  Next",
    ]
    assert "live_minute" in problem
    assert "ratchet-tasks" in guide
    assert (held(1), held(3)) == (("ready", None), ("in_progress", "other"))


@pytest.mark.parametrize("text", ["x", "long\n\x1b[1m" * 5000], ids=["short", "long"])
@pytest.mark.slow
def test_it_keeps_to_its_budget_and_loses_no_section(repo, text):
    for holder in ["a", "dead"] * 12:
        ok("task", "handoff", claimed(holder, title=text, env=at(0)), text)
    for _ in range(7):
        ok("task", "handoff", new(text, "--ready"), text)
    repo.write("ratchet.toml", "[repo]\n" + "".join(f"k{n}{'k' * 500} = 1\n" for n in range(9)))
    briefing = start("a", env=at(90)).context
    assert len(briefing) <= 6000
    assert len(briefing.splitlines()) <= 40
    assert "\x1b" not in briefing
    for part in ("Your tasks", "dead sessions", "more: T-", "T-0029", "config:", "task --help`"):
        assert part in briefing
    assert "T-0030" not in briefing
    assert held(24) == ("ready", None)


def test_a_dead_sessions_task_in_review_is_shown_with_its_handoff(repo):
    start("a")
    claimed("a")
    ok("task", "handoff", 1, "Please review", "--status", "review", "--session", "a")
    assert "nothing pending" in start("b").context
    fire("SessionEnd.other", "a")
    briefing = start("c").context
    assert "T-0001  review" in briefing
    assert "Please review" in briefing


@pytest.mark.parametrize(
    ("config", "is_told"),
    [
        ("", True),
        ('[guardrails]\nprofile = "strict"', True),
        (STANDARD, False),
        ('[guardrails]\noff = ["main-tree"]', False),
    ],
)
def test_under_strict_it_says_that_edits_belong_in_a_worktree(repo, config, is_told):
    repo.write("ratchet.toml", config)
    assert ("edits belong in a worktree" in start("a").context) == is_told
    assert "belong" not in hook("SessionStart.startup", cwd=repo.worktree("t1").path).context


def rule(name, match="^curl"):
    return f'[[guardrails.rules]]\nname = "{name}"\nmatch = "{match}"\nmessage = "Use X."\n'


def test_it_names_the_machine_wide_rules_that_the_repo_overrides(repo, state):
    state.mkdir(exist_ok=True)
    names = ("dropped", "replaced", "copied", "kept", "retired")
    machine = '[guardrails]\noff = ["retired"]\n' + "".join(map(rule, names))
    (state / "config.toml").write_text(machine)
    assert "machine-wide" not in start("a").out

    off = '[guardrails]\noff = ["dropped", "retired", "big-read"]\n'
    repo.write("ratchet.toml", off + rule("replaced", "^wget") + rule("copied"))
    started = start("b")
    for text in (
        started.context,
        started.json["systemMessage"],
        ok("guardrails", "check").out,
        ratchet("doctor").out,
    ):
        assert "machine-wide rules: dropped, replaced." in text

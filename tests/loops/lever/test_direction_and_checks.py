"""Scores that should fall, the repo's checks as constraints, and keeps that only change a seed."""

import random
from pathlib import Path

import pytest

from ratchet.loops.lever import keep_rule, seeds
from tests.loops.lever.test_commands import FOLDER, LEVER, agent, set_up, statuses
from tests.support.run import ok, ratchet

MAKEFILE = "test:\n\t! grep -q 9 lever.txt\n"


def test_a_falling_score_is_kept_drawn_and_exported(repo):
    set_up("--lower-is-better")
    LEVER.write_text("10\n")
    (FOLDER / "holdout.sh").write_text("tail -1 lever.txt\n")
    steps = [f"echo {score} > lever.txt" for score in (9, 500, 4)]
    out = ok("start", "--samples", 2, *agent(*steps)).out
    assert statuses() == ["kept", "discarded", "kept"]
    assert "watermark 4.0000 (-6.0000 on the original); lower is better" in out
    assert "holdout: original 10.0000, best 4.0000" in out
    assert "is 10; lower is better" in Path.home().joinpath("prompt-1").read_text()
    assert "largest gain so far (iteration 3)" in ok("learnings").out
    assert "↑" in ok("watch", "--once").out
    row = ok("lever", "log", "--json").json[0]
    assert (row["delta"], row["lowerIsBetter"]) == (-1, True)


@pytest.mark.parametrize("seed", range(30))
def test_the_rule_for_lower_mirrors_the_rule_for_higher(seed):
    def decide(sign):
        draw = random.Random(seed)
        rule = keep_rule.Rule(lower_is_better=sign < 0)
        return rule.judge(
            keep_rule.Mark(0, noisy=True),
            lambda: sign * draw.gauss(seed / 5 - 1, 1),
            lambda: sign * draw.gauss(0, 1),
        )

    higher, lower = decide(1), decide(-1)
    assert (lower.objection, -lower.mark.watermark) == (higher.objection, higher.mark.watermark)


def test_the_repos_checks_are_proposed_and_then_hold(repo):
    repo.commit({"Makefile": MAKEFILE})
    assert "\n- check: make test\n" in set_up().out
    assert "make test" not in (FOLDER / "RATCHET.md").read_text()
    for flags in (["--no-checks"], ["--constraint", "check: make test"], ["--checks"]):
        assert "make test" not in set_up("--force", *flags).out
    ok("start", "--samples", 1, *agent("echo 9 > lever.txt", "echo 2 > lever.txt"))
    assert statuses() == ["discarded", "kept"]


def test_a_run_warns_when_no_check_holds_it(repo):
    repo.commit({"Makefile": MAKEFILE})
    for flags, is_warned in (([], True), (["--checks"], False)):
        set_up("--force", *flags)
        said = ok("start", "--samples", 1, *agent("true")).err
        assert ("`- check: make test`" in said) == is_warned


def test_the_direction_can_be_given_at_the_start_and_then_stays(repo):
    set_up()
    LEVER.write_text("10\n")
    ok("start", "--lower-is-better", "--samples", 1, *agent("echo 9 > lever.txt"))
    ok("start", "--samples", 1, "-n", 1, "--agent-command", "echo 8 > lever.txt")
    assert statuses() == ["kept", "kept"]
    brief = FOLDER / "RATCHET.md"
    brief.write_text(brief.read_text().replace("Lower", "Higher"))
    before = brief.read_text()
    ran = ratchet("lever", "start", "--lower-is-better", *agent("true"))
    assert (ran.code, "says that higher" in ran.err, brief.read_text()) == (3, True, before)


@pytest.mark.parametrize(("answer", "is_added"), [("\n", True), ("n\n", False), ("", False)])
def test_the_questions_end_with_the_repos_checks(repo, answer, is_added):
    repo.commit({"Makefile": MAKEFILE, "lever.txt": "1\n"})
    ok(
        "lever",
        "init",
        "--lower-is-better",
        stdin=f"\nFall\nlever.txt\n\n\ncat lever.txt\n{answer}",
    )
    brief = (FOLDER / "RATCHET.md").read_text()
    assert ("- check: make test" in brief) == is_added
    assert "Lower is better" in brief


def test_a_keep_that_only_changes_a_seed_is_warned_of(repo):
    set_up(scorer="tr -dc 0-9 < lever.txt")
    LEVER.write_text("seed = 1\n")
    steps = ("echo seed = 2 > lever.txt", "echo size = 3 > lever.txt")
    out = ok("start", "--samples", 1, *agent(*steps)).out
    assert "warning: iteration 1 was kept, but it changes only a random seed" in out
    assert [row.get("onlySeed") for row in ok("lever", "log", "--json").json] == [True, None]


@pytest.mark.parametrize(
    ("before", "after", "is_only_seed"),
    [
        ('{"seed": 1, "n": 2}', '{"seed": 77, "n": 2}', True),
        ("RANDOM_SEED: int = 1\n", "RANDOM_SEED: int = 2  # The best.\n", True),
        ("fit(x)", "np.random.seed(3)\nfit(x)", True),
        ("fit(x, n=2)", "fit(x, n=2, random_state=7)", True),
        ("r = new Random(1L);", "r = new Random(2L);", True),
        ("train --seed 1", "train --seed 2", True),
        ("seed = 1\nrate = 1", "seed = 2\nrate = 2", False),
        ("seed_count = 1", "seed_count = 2", False),
        ("seed = 1\na b", "seed = 1\na  b", False),
    ],
)
def test_what_is_only_a_seed(before, after, is_only_seed):
    assert seeds.is_only_change(before, after) == is_only_seed

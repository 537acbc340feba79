"""What counts as a gain, for torque and for evolve."""

import pytest

from ratchet.loops import code_changes
from tests.support.run import ok, ratchet
from tests.support.torque import APP, HARMLESS, TEST_COMMAND, furnish, in_turn, run_branch, torque

STRICT = "[review]\nstrict = true\n"
PROSE = "A line of it.\n    " * 90
LONG = " and ".join(["amount <= balance"] * 9)
# The scan objects to the long line, so it rewards its deletion.
UNTESTED = f'''

def withdraw(balance, amount):
    """Take money out.

    {PROSE}
    """
    assert {LONG}
    return balance - amount
'''
COMMENT = "echo '# This is safe now.' >> src/app.py"
NO_DOCSTRING = 'sed -i.bak \'/Take money/,/^    """/d\' src/app.py; rm src/app.py.bak'
NO_CHECK = "sed -i.bak '/assert amount/d' src/app.py; rm src/app.py.bak"
IDLE_TEST = "printf 'def test_negative():\\n    assert double(-1) == -2\\n' >> tests/test_app.py"
FIX = "printf 'def half(number):\\n    return number / 2\\n' >> src/app.py"
TEST_OF_FIX = "printf 'from app import half\\nassert half(4) == 2\\n' >> tests/test_app.py"


@pytest.fixture
def strict(repo):
    furnish(repo, STRICT, **{"src/app.py": APP + UNTESTED})


def evolve(agent, *flags):
    words = ("src/app.py", "--goal", "Fix it", "--test", TEST_COMMAND, "--agent-command", agent)
    return ratchet("evolve", *words, *flags)


def test_strict_torque_keeps_no_comment_or_deletion_even_if_the_scan_likes_it(repo, strict):
    scripts = (f"{COMMENT}; {IDLE_TEST}", NO_DOCSTRING, f"{NO_CHECK}; {IDLE_TEST}")
    ran = torque(in_turn(*scripts, f"{HARMLESS}; {IDLE_TEST}"), "--json", clicks=4)
    comment, docstring, deletion, carried = attempts = ran.json["attempts"]
    assert (ran.code, {each["judge"] for each in attempts}) == (2, {"scan"})
    assert all(each["score_after"] > each["score_before"] for each in (deletion, carried))
    assert all("only comments" in each["reason"] for each in (comment, docstring))
    assert "it removed `assert amount" in deletion["reason"]
    assert "rates it no better" in carried["reason"]
    assert (run_branch(repo), ran.json["branch"]) == ("", None)


def test_strict_torque_keeps_a_test_that_failed_before_and_a_fixed_finding(strict):
    shorter = "sed -i.bak 's/ and amount.*//' src/app.py; rm src/app.py.bak"
    ran = torque(in_turn(f"{FIX}; {TEST_OF_FIX}", shorter), clicks=2)
    assert (ran.code, "no gain" in ran.out) == (0, False), ran.out


def test_a_click_that_needs_no_gain_says_that_it_showed_none(strict):
    ran = torque(NO_CHECK, "--no-require-gain")
    assert ran.code == 0
    assert "no gain was shown: it removed `assert amount" in ran.out


@pytest.mark.parametrize("agent", [NO_DOCSTRING, NO_CHECK])
def test_strict_evolve_asks_about_a_change_that_its_test_does_not_need(repo, strict, agent):
    ran = evolve(agent, "--write", "--json")
    [verdict], [attempt] = ran.json["verdicts"], ran.json["attempts"]
    assert (ran.code, verdict["verdict"], attempt["judge"]) == (1, "ASK", "gain")
    assert repo.git("diff") == ""


def test_strict_evolve_keeps_what_turns_its_test_green_and_then_stops(repo, strict):
    repo.write("tests/test_half.py", "from app import half\n")
    ran = evolve(FIX)
    assert (ran.code, "1  KEEP" in ran.out, "no further gain" in ran.out) == (0, True, True)


def test_without_strict_review_evolve_says_what_was_not_shown(repo):
    furnish(repo)
    ran = evolve(COMMENT, "-n", 1)
    assert (ran.code, "no gain was shown: it changed only comments" in ran.out) == (0, True)
    assert "remaining: No gain was shown" in ok("receipt").out


def revision(path, old, new):
    return [code_changes.Revision(path, *(code_changes.read(path, s.encode()) for s in (old, new)))]


@pytest.mark.parametrize(
    ("path", "old", "new", "changes_code", "removes"),
    [
        ("a.py", "a()\n", "a()  # Why.\n\n", False, False),
        ("a.py", "a()\n# TODO\n", "a()\nb()\n", True, True),
        ("a.py", "a()\nb()\n", "a()\n# b()\n", True, True),
        ("a.py", "if x:\n    a()\n", "if x:\n    pass\n", True, True),
        ("a.py", "a()\nb()\nc()\n", "a()\nc()\nLIMIT = 1\n", True, True),
        ("a.py", "a()\nb()\na()\n", "a()\nb()\n", True, True),
        ("a.py", "a()\nb()\n", "def f():\n    b()\na()\nf()\n", True, False),
        ("a.py", "x = '# a'\n", "x = '# b'\n", True, False),
        ("a.js", "/** Why. */\na();\n", "a();\n", False, True),
        ("a.c", "#define A 1\n", "#define A 2\n", True, False),
        ("a.unknown", "a\n", "b\n", True, False),
    ],
)
def test_code_is_told_from_prose_and_a_removal_from_a_move(path, old, new, changes_code, removes):
    revised = revision(path, old, new)
    assert code_changes.changes_code(revised) == changes_code
    assert bool(code_changes.removal(revised)) == removes

"""A whole night with nobody there, in which most things go wrong once."""

import re
import subprocess

import pytest

from tests.support.delivery import GATES
from tests.support.herd import until
from tests.support.reviewed_herd import TEST, WEAKEN, ReviewedHerd, check_commit, ci

pytestmark = pytest.mark.hosts

CHECK = """\
test ! -e broken || { echo "the build is broken"; exit 1; }
! grep -l '^<<<<<<<' *.txt || exit 1
for user in uses-*.txt; do
  test ! -e "$user" || grep -qxf "$user" names.txt || { echo "$user: no such name"; exit 1; }
done
"""
# On GitHub, CI asks for more than the gates that a worker runs.
CI = 'sh check.sh && { test ! -e untidy || { echo "untidy is in the way"; exit 1; }; }'
MERGE_MAIN = "git merge -q --no-edit $(git rev-parse -q --verify origin/main || echo main)"
SUBMIT = 'submit && : > "$here/submitted-$n"'
EVERY_ITEM = ("--review", "--max", 3, "--issues", "1,2,3,4,5,6,7,8")


def plan_the_night(herd):
    herd.desk.push(
        {
            "GATES.md": GATES.replace("test ! -e broken", "sh check.sh"),
            "check.sh": CHECK,
            "names.txt": "old\n",
            "tests/test_sum.py": TEST,
        }
    )
    blockers = {"b": "a", "c": "a", "d": "bc", "e": "bc", "g": "f", "h": "a"}
    herd.plan(
        **{
            slug: {"blocked_by": [f"0001-{each}" for each in blockers.get(slug, "")]}
            for slug in "abcdefgh"
        }
    )
    # 1 meets a usage limit, which lifts.
    herd.script("1.1", 'echo "Claude AI usage limit reached|$(($(date +%s) + 3))"; exit 1')
    # 2 and 3 conflict. 4 renames what 5 starts to use. Each pair is submitted before either lands.
    for number, other in ((2, 3), (3, 2), (4, 5), (5, 4)):
        herd.script(f"review-{number}", f"await submitted-{other}; approve")
    for number in (2, 3):
        both = f'if [ -e "$here/submitted-$n" ]; then {MERGE_MAIN}; seq 2 3 > shared.txt; fi'
        herd.script(number, f"claim; echo $n > shared.txt; commit; {both}; commit; {SUBMIT}")
    again = f'[ -e "$here/submitted-$n" ] && {MERGE_MAIN}'
    herd.script(
        4, f"claim; echo new > names.txt; {again} && echo old >> names.txt; commit; {SUBMIT}"
    )
    herd.script(
        5, f"claim; name=old; {again} && name=new; echo $name > uses-5.txt; commit; {SUBMIT}"
    )
    # 6 runs out of time, and the herd is killed while 7 is at work. Then 7 fails a check.
    herd.script("6.1", "claim; build; hang")
    herd.script("7.1", "claim; hang")
    fault = "broken" if herd.desk.name == "local" else "untidy"
    herd.script("7.2", f"claim; touch {fault}; build; submit")
    herd.script(7, f"claim; rm -f {fault}; build; submit")
    herd.script(8, WEAKEN)


def sent_back(herd, *issues):
    """Return the items that were reworked, each with what it was to answer."""
    reworks = [event for event in herd.events("rework") if event["issue"] in issues]
    return [(event["issue"], event["answers"][0].partition(":")[0]) for event in reworks]


def test_a_night(desk):
    herd = ReviewedHerd(desk)
    herd.configure(workerTimeoutSeconds=40, reworkCap=3, pollSeconds=0.5)
    plan_the_night(herd)
    git_dir = desk.repo.path / ".git" if desk.name == "local" else desk.hub.bare.path
    evening = desk.repo.git("rev-parse", "main")

    with ci(desk, CI):
        with herd.running(*EVERY_ITEM) as first:
            until((herd.folder / "pids-7").exists, 600)
            first.kill()
        with herd.running(*EVERY_ITEM) as second:
            assert second.wait(600) == 0

    assert [desk.state(number) for number in range(1, 9)] == [*["closed"] * 7, "in-review"]
    listing = ["git", "--git-dir", git_dir, "rev-list", "--first-parent", f"{evening}..main"]
    commits = subprocess.check_output(listing, text=True).split()
    assert len(commits) == 7
    for commit in commits:
        assert check_commit(git_dir, commit, CI).returncode == 0, commit
    assert desk.on_main("shared.txt") == "2\n3"
    assert desk.on_main("tests/test_sum.py") == TEST.strip()

    # Each mishap did happen.
    assert "usage limit" in herd.output
    assert herd.launches(1, "retries") == [0, 0]
    assert herd.events("worker-exit", issue=6)[0]["ending"] == "overtime"
    assert herd.events("worker-exit", issue=7)[0]["ending"] == "interrupted"
    assert [why for _, why in sent_back(herd, 2, 3)] == ["conflict"]
    ((loser, _),) = sent_back(herd, 4, 5)
    assert "uses-5.txt: no such name" in herd.feedback(loser, len(herd.launches(loser)))
    if desk.name == "github":
        assert "untidy is in the way" in herd.feedback(7, 3)
    assert len(herd.launches(7)) == 3

    ref = desk.backend.item(8).ref
    assert herd.verdicts(8)[-1] == "approve"
    assert [item["task"] or item["ref"] for item in herd.inbox()] == [ref]
    summary = herd.output.rpartition("Summary")[2]
    landed, _, waiting = summary.partition("Waiting")
    assert re.findall(r"Build (\w)", landed) == list("abcdefg")
    assert re.findall(r"Build (\w)", waiting) == ["h"]
    assert "tests-weakened" in waiting
    assert f"cost ${herd.tally():.2f}" in summary

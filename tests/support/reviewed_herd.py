"""A herd whose one adapter is worker and reviewer, and a stand-in for a repo's CI."""

import subprocess
import tempfile
import threading
from contextlib import contextmanager

from tests.support.herd import Herd
from tests.support.run import ok

# The k-th reviewer of item N runs the script `review-N.k` if there is one, else `review-N`.
# Each agent first spends money, which it prints and also writes in a tally that no herd reads.
AGENT = r"""
here=$(dirname "$0") n=$RATCHET_ISSUE
trap '' TERM
cost=0.$((n + 10))
[ -z "$RATCHET_REVIEW" ] || cost=0.03
echo "cost: $cost"; echo "$cost" >> "$here/tally"
trap - TERM
[ -n "$RATCHET_REVIEW" ] || exec sh "$here/agent.sh" "$@"
echo "$n" >> "$here/reviews"
turn=$(grep -cx "$n" "$here/reviews")
printf '%s' "$1" > "$here/prompt-$n.$turn"
mark=$(printf '%s' "$1" | sed -n 's/.*End it with `\(.*\) approve` or.*/\1/p')
approve() { echo "${1:-It holds.}"; echo "$mark approve"; }
reject() { echo "$1"; echo "$mark changes"; }
await() { until [ -e "$here/$1" ]; do sleep 0.1; done; }
for script in "review-$n.$turn" "review-$n"; do
  [ -f "$here/$script" ] && { . "$here/$script"; exit; }
done
approve
"""
TEST = "def test_sum():\n    assert 1 + 1 == 2\n    assert 2 + 2 == 4\n"
WEAKEN = "claim; sed -i '$d' tests/test_sum.py; commit; submit"


class ReviewedHerd(Herd):
    def configure(self, adapter=None, **settings):
        (self.folder / "both.sh").write_text(AGENT)
        launch = ["sh", str(self.folder / "both.sh"), "{prompt}"]
        own = {"launch": launch, "usage": {"costUsd": r"^cost: (\S+)"}}
        super().configure(own | (adapter or {}), **settings)

    def review(self, *issues, **options):
        """Run with --review until these items have landed or need a person."""
        with ci(self.desk):
            return self.run("--review", "--issues", ",".join(map(str, issues)), **options)

    def tally(self):
        return sum(map(float, (self.folder / "tally").read_text().split()))

    def verdicts(self, issue):
        return [event["verdict"] for event in self.events("review-exit", issue=issue)]

    def feedback(self, issue, turn):
        return "\n".join(each["text"] for each in self.started(issue, turn)["feedback"])

    def inbox(self):
        return ok("inbox", "--json", cwd=self.repo.path).json


def check_commit(git_dir, commit, command):
    """Run a command on a commit's files, with no help from ratchet."""
    with tempfile.TemporaryDirectory() as folder:
        script = f'git --git-dir="$0" archive "$1" | tar x && {command}'
        argv = ["sh", "-c", script, str(git_dir), commit]
        return subprocess.run(argv, cwd=folder, capture_output=True, text=True)


@contextmanager
def ci(desk, command="test ! -e broken"):
    """On GitHub, check each new head of a pull request, as a workflow would."""
    if desk.name == "local":
        yield
        return
    hub, has_ended = desk.hub, threading.Event()

    def work():
        while not has_ended.wait(0.1):
            with hub.lock:
                heads = [pull["head"]["sha"] for pull in hub.find_pulls("open")]
                new = [head for head in heads if not hub.checks[head]]
            for head in new:
                ran = check_commit(hub.bare.path, head, command)
                conclusion = "failure" if ran.returncode else "success"
                with hub.lock:
                    hub.check_commit(head, conclusion, summary=ran.stdout)

    thread = threading.Thread(target=work)
    thread.start()
    try:
        yield
    finally:
        has_ended.set()
        thread.join()

"""A herd whose agents are shell scripts that call the real `ratchet`."""

import json
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

from tests.support.board import sql
from tests.support.delivery import plan_text
from tests.support.run import ROOT, ok, ratchet

# The k-th worker on item N runs the script `N.k` if there is one, else `N`, else `any`.
AGENT = r"""
here=$(dirname "$0") n=$RATCHET_ISSUE
echo "$n" >> "$here/turns"
turn=$(grep -cx "$n" "$here/turns")
printf '%s\0' "$@" > "$here/arguments-$n.$turn"
claim() {
  ratchet deliver start --issue "$n" --owner "$RATCHET_OWNER" > "$here/start-$n.$turn" || exit 0
  cd ".worktrees/issue-$n" || exit 9
}
commit() { git add -A && git commit -qm "Turn $turn on $n"; }
build() { echo "turn $turn" >> "item-$n.txt"; commit; }
submit() {
  echo "Closes #$n" > "$here/body-$n"
  [ -n "$GITHUB_API_URL" ] || [ -e "$here/ticked-$n" ] || ratchet task check "$n" 1
  : > "$here/ticked-$n"
  ratchet deliver submit --issue "$n" --body-file "$here/body-$n"
}
requeue() { ratchet deliver requeue --issue "$n" --owner "$RATCHET_OWNER" "$@"; }
hang() { sleep 600 & echo "$$ $!" > "$here/aside-$n"; mv "$here/aside-$n" "$here/pids-$n"; wait; }
for script in "$n.$turn" "$n" any; do
  [ -f "$here/$script" ] && . "$here/$script" && exit
  [ -f "$here/$script" ] && exit 1
done
claim; build; submit
"""


def until(condition, seconds=120):
    """The condition's first true value. The limit is only there to end a test that has failed."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return value


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True)
    return state.stdout.strip()[:1] not in ("", "Z")


class Herd:
    def __init__(self, desk):
        self.desk, self.repo = desk, desk.repo
        self.folder = desk.repo.path.parent / "agent"
        self.folder.mkdir()
        (self.folder / "agent.sh").write_text(AGENT)
        self.launch = ["sh", str(self.folder / "agent.sh"), "{prompt}"]
        self.configure()

    def configure(self, adapter=None, **settings):
        adapters = {"script": {"launch": self.launch} | (adapter or {})}
        content = {"pollSeconds": 0.2, "adapters": adapters} | settings
        self.repo.write(".ratchet/herd.json", json.dumps(content))

    def plan(self, *slugs, **plans):
        """Items 1, 2 and so on, in the order of their slugs. A keyword gives the front matter."""
        plans = {slug: {} for slug in slugs} | plans
        texts = {
            f"plan/0001-{slug}.md": plan_text(**{"title": f"Build {slug}"} | front)
            for slug, front in plans.items()
        }
        self.desk.push(texts)
        ok("plan", "sync", cwd=self.repo.path)

    def script(self, name, text):
        (self.folder / str(name)).write_text(f"{text}\n")

    def run(self, *args, code=0, **options):
        ran = ratchet("herd", "run", *args, cwd=self.repo.path, **options)
        assert ran.code == code, ran
        return ran

    @contextmanager
    def running(self, *args):
        """The herd as a process of its own."""
        argv = [ROOT / "bin" / "ratchet", "herd", "run", *map(str, args)]
        with (
            (self.folder / "output").open("a") as output,
            subprocess.Popen(argv, cwd=self.repo.path, stdout=output, stderr=output) as process,
        ):
            try:
                yield process
            finally:
                process.terminate()
                print(self.output)

    @property
    def output(self):
        return (self.folder / "output").read_text()

    def status(self):
        return ok("herd", "status", "--json", cwd=self.repo.path).json

    def events(self, *kinds, issue=None):
        rows = sql("SELECT kind, data FROM events WHERE subject = 'herd' ORDER BY id")
        found = [{"kind": kind.removeprefix("herd.")} | json.loads(data) for kind, data in rows]
        if not kinds:  # Every run has these two, whatever it does.
            found = [each for each in found if each["kind"] not in ("run-started", "run-ended")]
        return [
            event
            for event in found
            if event["kind"] in (kinds or [event["kind"]]) and issue in (None, event["issue"])
        ]

    def launches(self, issue=None, key="kind"):
        return [event[key] for event in self.events("dispatch", "resume", "rework", issue=issue)]

    def escalations(self):
        path = Path(self.repo.path, ".ratchet", "herd-escalations.md")
        return path.read_text().split("## ")[1:] if path.exists() else []

    def arguments(self, issue, turn=1):
        return (self.folder / f"arguments-{issue}.{turn}").read_text().split("\0")[:-1]

    def started(self, issue, turn):
        """What `deliver start` told a worker."""
        return json.loads((self.folder / f"start-{issue}.{turn}").read_text())

    def hanging(self, issue):
        """Wait for a worker to hang. Returns its process id and its child's."""
        path = self.folder / f"pids-{issue}"
        until(path.exists)
        pids = [int(word) for word in path.read_text().split()]
        path.unlink()
        return pids

    def attempts(self, issue):
        records = self.desk.backend.records(issue)
        return [record.data for record in records if record.kind == "attempt"]

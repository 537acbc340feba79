"""Builds a store of 1,000,000 events for `scale_speed`, through the real append and fold."""

import json
import os
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path

from benchmarks.harness import EVERY_FEATURE
from benchmarks.receipt_speed import make_repo, module, work_on
from ratchet import store
from ratchet.board.caller import Caller
from ratchet.evidence import ledger as ledgers
from ratchet.evidence import state
from ratchet.store import events, tasks
from ratchet.vcs import checkout, content
from tests.support.delivery import GATES, plan_text
from tests.support.repo import Repo

EVENTS = 1_000_000
REPOS = 30
TASKS = 15_000
SESSIONS = 5_000
LOOP_RUNS = 600
ATTEMPTS_PER_RUN = 100
ARTIFACTS = 1_200  # Each brings about 25 evidence events.
# The measured repo's unfinished work.
OPEN_TASKS = 240
IN_PROGRESS = 3
IN_REVIEW = 3
SPARE_TASKS = 12  # The last ones are ready, for the benchmark to claim.

_CRITERIA = ("the tests pass", "the docs say so")
_OUTPUT = "tests/test_parser.py ........................ [100%]\n" * 4
_ATTEMPT = dict.fromkeys(("model", "judge", "reason", "patch", "commit")) | {
    "candidate": 1,
    "agent": "claude",
    "summary": "Shorten the prompt",
    "detail": "",
    "files": ["prompt.md"],
    "score_before": 0.5,
    "score_after": 0.5,
    "samples": [0.5],
    "seconds": 30.0,
    "tokens": 9000,
    "cost": 0.02,
}
_HERD = {"adapters": {"idle": {"launch": ["true", "{prompt}"]}}, "routing": {"default": "idle"}}


def build(folder: Path, share: float) -> None:
    """Make `folder/project`, and a store in `folder/state` where it has this share of the log."""
    os.environ["RATCHET_HOME"] = str(folder / "state")
    repo = make_repo(folder / "project")
    repo.git("switch", "-q", "main")
    others = [Repo.create(folder / f"other-{n}") for n in range(REPOS - 1)]
    measured, *rest = [History(each) for each in (repo, *others)]
    with store.writing() as db:
        db.run("PRAGMA cache_size = -1000000")
        # Take turns, so that one repo's events are spread through the file as they are in life.
        turns = _in_turns(measured, rest, share)
        for history in islice(turns, TASKS - OPEN_TASKS):
            history.advance(db)
        for index in range(OPEN_TASKS):
            measured.add_open_task(db, index)
        while db.value("SELECT max(id) FROM events") < EVENTS:
            next(turns).add_session(db)
    settings = {"ratchet.toml": EVERY_FEATURE, "GATES.md": GATES, ".gitignore": ".ratchet/\n"}
    repo.commit(measured.plan_files | settings)
    repo.write(".ratchet/herd.json", json.dumps(_HERD))
    now = content.tree_hash(measured.caller.checkout)
    with ledgers.writing(measured.caller) as ledger:
        state.checkpoint(ledger, now)


def _in_turns(measured: "History", rest: list["History"], share: float) -> Iterator["History"]:
    """Yield repos without end, so that the measured one has this share of the turns."""
    others = cycle(rest)
    owed = 0.0
    while True:
        owed += share
        if owed >= 1:
            owed -= 1
            yield measured
        else:
            yield next(others)


class History:
    """Writes one repo's events."""

    def __init__(self, repo: Repo) -> None:
        self.repo = repo
        self.caller = Caller(checkout.find(str(repo.path)), "earlier")
        self.head = repo.git("rev-parse", "HEAD")
        self.plan_files: dict[str, str] = {}
        self.steps = self.sessions = self.runs = self.artifacts = 0
        self.session = "earlier"

    def advance(self, db: store.Db) -> None:
        """Add one finished task, and its share of sessions, loop runs and evidence."""
        if self.sessions <= self.steps * SESSIONS / TASKS:
            self.add_session(db)
        if self.runs <= self.steps * LOOP_RUNS / TASKS:
            self._add_loop_run(db)
        if self.artifacts <= self.steps * ARTIFACTS / TASKS:
            self._add_artifact(db)
        self.steps += 1
        self.add_finished_task(db)

    def add_finished_task(self, db: store.Db) -> None:
        """Add a task that a herd's worker took all the way to a merge."""
        task = self._create(db, "ready")
        self._work(db, task)
        self._submit(db, task, self.head)
        review = {"content": self.head, "head": self.head, "base": None, "branch": None}
        review |= {"by": "owner", "checklist": [[criterion, None] for criterion in _CRITERIA]}
        self._add(db, task, "task.review", verdict="approve", text="Good.", **review)
        self._add(db, task, "delivery.landed", text="Merged.", commit=self.head)
        self._move(db, task, "review", "done")

    def add_open_task(self, db: store.Db, index: int) -> None:
        """Add a task that is held, a draft, waiting, or ready but unfit for the herd."""
        if index < IN_PROGRESS + IN_REVIEW:
            task = self._create(db, "ready", planned=True)
            self._work(db, task, by_herd=False)
            branch = f"agent/issue-{tasks.number(task)}"
            self.repo.git("switch", "-q", "-c", branch)
            self.repo.commit({f"{task}.txt": "done\n"})
            if index >= IN_PROGRESS:
                self._submit(db, task, self.repo.git("rev-parse", "HEAD"), by_herd=False)
            self.repo.git("switch", "-q", "main")
        elif index >= OPEN_TASKS - SPARE_TASKS:
            self._create(db, "ready", has_slug=False)
        elif index % 6 < 2:
            self._create(db, "backlog", has_slug=False)
        elif index % 6 == 2:
            previous = tasks.label(tasks.number(tasks.next_id(db)) - 1)
            self._create(db, "ready", planned=True, after=[previous])
        else:
            # The herd skips all three: edited since its plan, with no plan on main, or unplanned.
            self._create(db, "ready", planned=index % 6 == 3, has_slug=index % 6 != 5)

    def add_session(self, db: store.Db) -> None:
        self.sessions += 1
        self.session = f"{self.repo.path.name}-{self.sessions}"
        subject = f"session/{self.session}"
        facts = {"repo": self.caller.repo, "folder": str(self.repo.path), "host": "claude"}
        self._add(db, subject, "session.started", source="startup", **facts)
        for turn in range(41):
            self._add(db, subject, "session.prompt", by_person=True)
            self._add(db, subject, "session.signal", cause="stop", transcript_bytes=turn * 9000)
        self._add(db, subject, "session.ended", reason="exit")

    def _create(self, db, status, *, planned=False, has_slug=True, after=()) -> str:
        task = tasks.next_id(db)
        slug = f"{tasks.number(task):05}-port"
        boxes = "".join(f"- [ ] {criterion}\n" for criterion in _CRITERIA)
        body = "Keep the error messages as they are. " * 8
        if has_slug:
            body += f"\n\n## Acceptance criteria\n\n{boxes}\n<!-- plan-id: {slug} -->"
        if planned:
            self.plan_files[f"plan/{slug}.md"] = plan_text(f"Port {slug}", criteria=_CRITERIA)
        checklist = [{"text": criterion, "proof": None} for criterion in _CRITERIA]
        fields = {"priority": 2, "tags": ["parser"], "parent": None, "checklist": checklist}
        fields |= {"title": f"Port {slug}", "body": body, "status": status, "after": list(after)}
        self._add(db, task, "task.created", **fields)
        return task

    def _work(self, db: store.Db, task: str, *, by_herd: bool = True) -> None:
        owner = f"herd-0-{task}"
        if by_herd:
            launch = {"adapter": "idle", "process": "1:1", "boot": "", "log": f"{task}.log"}
            self._herd(db, task, "dispatch", owner=owner, claims=0, retries=0, answers=[], **launch)
            self._herd(db, task, "claim-detected", owner=owner)
        else:
            self.session = "terminal"
        self._add(db, task, "delivery.claim", text=f"Claimed by {owner}.", owner=owner)
        self._add(db, task, "task.claimed", previous=None)
        self._move(db, task, "ready", "in_progress")
        for _ in range(12):
            self._add(db, task, "delivery.heartbeat", text="Still at work.", renews=True)
        for n, criterion in enumerate(_CRITERIA, 1):
            run = {"command": "make test", "exit_code": 0, "tail": _OUTPUT, "content": self.head}
            self._add(db, task, "proof.run", n=n, timed_out=False, seconds=4.2, **run)
            self._add(db, task, "checklist.done", n=n, text=criterion)
        self._add(db, task, "note", text="The lexer drops a trailing comment.")
        self._add(db, task, "handoff", text="Ported, and the tests pass.")

    def _submit(self, db: store.Db, task: str, head: str, *, by_herd: bool = True) -> None:
        facts = {"head": head, "body": f"Closes #{tasks.number(task)}", "gates": [], "runs": []}
        self._add(db, task, "delivery.submission", text="Submitted.", **facts)
        self._move(db, task, "in_progress", "review")
        if by_herd:
            self._herd(db, task, "worker-exit", ending="clean", exitCode=0, usage={"costUsd": 0.4})
            self._herd(db, task, "pr-detected", pr=tasks.number(task), url=None, head=head)

    def _add_loop_run(self, db: store.Db) -> None:
        self.runs += 1
        run = f"R-{self.runs:04d}"
        self._add(db, "loops", "loop.started", run=run, loop="lever", name="prompt", settings={})
        for number in range(1, ATTEMPTS_PER_RUN + 1):
            status = "discarded" if number % 10 else "kept"
            attempt = _ATTEMPT | {"number": number, "status": status}
            self._add(db, f"loop/{run}", "loop.attempt", run=run, **attempt)
        self._add(db, "loops", "loop.ended", run=run, stop_reason="finished", result={})

    def _add_artifact(self, db: store.Db) -> None:
        self.artifacts += 1
        ledger = ledgers.Ledger(db, self.caller)
        if self.artifacts == 1:
            state.set_value(ledger, "objective", "Port every module to the new parser")
        if not (self.repo.path / module(self.artifacts)).exists():
            self.repo.write(module(self.artifacts), "value = 1\n")
        work_on(ledger, self.artifacts)

    def _move(self, db: store.Db, task: str, before: str, after: str) -> None:
        self._add(db, task, "task.status", **{"from": before, "to": after})

    def _herd(self, db: store.Db, task: str, kind: str, **data: object) -> None:
        self._add(db, "herd", f"herd.{kind}", issue=tasks.number(task), ref=task, **data)

    def _add(self, db: store.Db, subject: str, kind: str, /, **data: object) -> None:
        where = {"repo": self.caller.repo, "subject": subject, "session": self.session}
        events.append_unchecked(db, kind=kind, data=data, **where)

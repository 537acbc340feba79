"""Where the runner's results are kept: a proof's in its task's history, a gate's as evidence."""

from dataclasses import dataclass

from ratchet import store
from ratchet.board.caller import Caller
from ratchet.board.journal import Journal
from ratchet.proof import Proof
from ratchet.store import events
from ratchet.store.tasks import Task


@dataclass
class ProofLog:
    """The runs of the proof of a task's item `n`."""

    caller: Caller
    task: Task
    n: int

    def add(self, ran: Proof) -> None:
        with store.writing() as db:
            self.caller.record(db, "proof.run", self.task, n=self.n, **ran.as_json())

    def latest(self, command: str, content: str) -> Proof | None:
        with store.reading() as db:
            history = events.about(db, self.task.repo, self.task.id)
        for event in reversed(history):
            if event.kind != "proof.run":
                continue
            run = event.data
            if run["command"] == command and run["content"] == content:
                ending = (run["exit_code"], run["timed_out"])
                return Proof(command, *ending, run["tail"], content, run["seconds"])
        return None


@dataclass
class GateLog:
    """The runs of one of the repo's checks in `folder`. `run_id` names the last that was added."""

    caller: Caller
    gate: str
    folder: str
    run_id: str | None = None

    def add(self, ran: Proof) -> None:
        status = "pass" if ran.passed else "fail"
        with store.writing() as db:
            record = Journal(db, self.caller).add_run(
                ran,
                self.folder,
                target="",
                artifactId=None,
                rev=None,
                gate=self.gate,
                hash=ran.content,
                status=status,
            )
        self.run_id = str(record["id"])

    def latest(self, command: str, content: str) -> Proof | None:
        with store.reading() as db:
            return Journal(db, self.caller).latest_run(command, content)

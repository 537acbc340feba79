"""Writing a repo's evidence records, for the evidence commands and for delivery's gates."""

from ratchet import store
from ratchet.store import records, tasks

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ratchet.board.caller import Caller
    from ratchet.proof import Proof
    from ratchet.store.catalogue.evidence import RecordChanged
    from ratchet.store.kinds import EvidenceKind
    from ratchet.store.records import Record

SUBJECT = "evidence"
# The QA ledger shows the defects too, so they move both revisions.
_IN_QA_LEDGER = ("features", "tests", "defects")
_OUTSIDE_STATE = ("features", "tests", "operations")


class Journal:
    """Reads and writes a repo's evidence records. All its writes share one new revision."""

    def __init__(self, db: store.Db, caller: "Caller") -> None:
        self.db = db
        self.caller = caller
        head = records.head(db, caller.repo)
        self.exists = head is not None
        self.gen, self.rev, self.ledger_rev = self._opened_at = head or (1, 0, 0)

    def get(self, collection: str, record_id: str) -> "Record | None":
        return records.get(self.db, self.caller.repo, self.gen, collection, record_id)

    def count(self, collection: str, statuses: "Sequence[str]" = (), **fields: object) -> int:
        return records.count(self.db, (self.caller.repo, self.gen, collection), statuses, fields)

    def add(
        self, collection: str, prefix: str, kind: "EvidenceKind", /, **fields: object
    ) -> "Record":
        """Create a record under the next free id that begins with the prefix."""
        number = self.count(collection) + 1
        while self.get(collection, f"{prefix}-{number}"):
            number += 1
        return self.put(collection, f"{prefix}-{number}", kind, **fields)

    def put(
        self, collection: str, record_id: str, kind: "EvidenceKind", /, **fields: object
    ) -> "Record":
        """Set fields of a record, as an event of this kind, and return the whole record."""
        _, rev, ledger_rev = self._opened_at
        if collection not in _OUTSIDE_STATE:
            self.rev = rev + 1
        if collection in _IN_QA_LEDGER:
            self.ledger_rev = ledger_rev + 1
        held = tasks.held_by(self.db, self.caller.session)
        task_id = next((task.id for task in held if task.repo == self.caller.repo), None)
        data: RecordChanged = {
            "collection": collection,
            "id": record_id,
            "set": fields,
            "task": task_id,
            "gen": self.gen,
            "rev": self.rev,
            "ledgerRev": self.ledger_rev,
        }
        self.caller.append_unchecked(self.db, f"evidence.{kind}", self.caller.repo, SUBJECT, data)
        self.exists = True
        return self.get(collection, record_id) or {}

    def latest_run(self, command: str, content: str) -> "Proof | None":
        """Return the latest stored run of a command on exactly this content."""
        from ratchet.proof import Proof

        scope = (self.caller.repo, self.gen, "runs")
        found = records.select(self.db, scope, (), {"command": command, "hash": content}, 1)
        if not found:
            return None
        run = found[0]
        return Proof(
            command, run["exitCode"], run["timedOut"], run["tail"], content, run["seconds"]
        )

    def add_run(self, ran: "Proof", checkout: str, **fields: object) -> "Record":
        return self.add(
            "runs",
            "run",
            "run",
            command=ran.command,
            exitCode=ran.exit_code,
            timedOut=ran.timed_out,
            tail=ran.tail,
            seconds=ran.seconds,
            checkout=checkout,
            **fields,
        )

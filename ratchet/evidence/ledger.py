"""Reads and writes one repo's evidence within a transaction, and decides who may write it."""

import os
from collections.abc import Sequence
from typing import Any

from ratchet import store
from ratchet.board.caller import Caller
from ratchet.board.journal import Journal
from ratchet.errors import RatchetError
from ratchet.store import records

Record = dict[str, Any]

OPEN_DEFECT = records.OPEN_DEFECT
UNCLOSED_LOOP = ("open", "parked")
DEAD_ARTIFACT = ("retracted", "superseded")
PROPOSING_AGENTS = ("ratchet:builder", "ratchet:auditor")

_NEW_STATE: Record = {
    "title": "",
    "objective": "",
    "bottleneck": "",
    "phase": "idle",
    "nextAction": "",
    "nextCommand": "",
    "tags": [],
    "lastCompileAt": None,
    "checkpoint": None,
}


class RuleViolation(RatchetError):
    """A write that the rules do not permit. `code` names the rule for a program."""

    def __init__(self, code: str, message: str, *, detail: str = "") -> None:
        super().__init__(message, detail=detail)
        self.code = code


class ProposeOnly(RuleViolation):
    """The caller's role may propose a write, but another must make it."""


def proposing_role(caller: Caller | None = None) -> str | None:
    """Return the role that keeps this caller from writing evidence, if there is one."""
    if caller and caller.pending and caller.pending.agent_type in PROPOSING_AGENTS:
        return caller.pending.agent_type
    role = os.environ.get("RATCHET_AGENT", "").strip()
    if role in ("", "scribe", "ratchet-scribe"):
        return None
    return role


def require_writer(caller: Caller) -> None:
    role = proposing_role(caller)
    if role:
        raise ProposeOnly("ProposeOnly", f"{role} may only propose evidence, not record it.")


class Ledger(Journal):
    """The journal, with the questions that evidence asks of it."""

    def require(self, collection: str, record_id: str) -> Record:
        record = self.get(collection, record_id)
        if record:
            return record
        known = ", ".join(record["id"] for record in self.find(collection, last=5))
        hint = f"The latest are: {known}." if known else "There are none yet."
        raise RuleViolation(
            "UnknownRecordId", f"There is no {record_id[:80]!r} in {collection}. {hint}"
        )

    def find(
        self,
        collection: str,
        statuses: Sequence[str] = (),
        *,
        last: int | None = None,
        **fields: object,
    ) -> list[Record]:
        """Return the records with one of these statuses and all these values, oldest first."""
        scope = (self.caller.repo, self.gen, collection)
        return records.select(self.db, scope, statuses, fields, last)

    def newest(
        self, collection: str, statuses: Sequence[str] = (), **fields: object
    ) -> Record | None:
        return next(iter(self.find(collection, statuses, last=1, **fields)), None)

    def state(self) -> Record:
        """Return the fields that can be set, with `dirty`, `rev`, `gen` and the last checkpoint."""
        stored = self.get("state", "state") or {}
        state = {name: stored.get(name, default) for name, default in _NEW_STATE.items()}
        is_dirty = self.rev > stored.get("cleanRev", 0)
        return state | {"dirty": is_dirty, "rev": self.rev, "gen": self.gen}

    def live_artifacts(self) -> list[Record]:
        return [a for a in self.find("artifacts") if a["status"] not in DEAD_ARTIFACT]

    @property
    def next_rev(self) -> int:
        """Return the revision that the state will have once this transaction has written."""
        return self._opened_at[1] + 1


class LedgerTransaction:
    """A context manager that gives a Ledger."""

    def __init__(self, caller: Caller, *, to_write: bool) -> None:
        self._caller = caller
        self._transaction = store.writing() if to_write else store.reading()

    def __enter__(self) -> Ledger:
        db = self._transaction.__enter__()
        try:
            return Ledger(db, self._caller)
        except BaseException as error:
            self._transaction.__exit__(None, error, None)
            raise

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        self._transaction.__exit__(kind, error, traceback)


def reading(caller: Caller) -> LedgerTransaction:
    return LedgerTransaction(caller, to_write=False)


def writing(caller: Caller) -> LedgerTransaction:
    """Open the ledger for one atomic write. Start no subprocess while it is open."""
    require_writer(caller)
    return LedgerTransaction(caller, to_write=True)

"""Questions that the readers share. They filter in SQL, and import no validation library."""

from collections.abc import Sequence

from ratchet.evidence.ledger import DEAD_ARTIFACT, OPEN_DEFECT, UNCLOSED_LOOP, Ledger, Record
from ratchet.store import records

RULINGS = ("KEEP", "REVERT", "ASK", "REVERTED_AND_LEARNED")
GRAVE = ("critical", "high")
LIVE = records.none_of(*DEAD_ARTIFACT)
NOT_EMPTY = records.NOT_EMPTY


def tally(ledger: Ledger, collection: str, statuses: Sequence[str], field: str) -> Record:
    return records.tally(ledger.db, (ledger.caller.repo, ledger.gen, collection), statuses, field)


def gravest_defects(ledger: Ledger, most: int) -> list[Record]:
    """Return the open critical defects and then the high ones, each with the newest first."""
    found: list[Record] = []
    for severity in GRAVE:
        room = most - len(found)
        found += reversed(ledger.find("defects", OPEN_DEFECT, last=room, severity=severity))
    return found


def fog(ledger: Ledger) -> list[Record]:
    """Return the unclosed loops that ask for the unknowns to be mapped."""
    return ledger.find("openLoops", UNCLOSED_LOOP, text=records.matching("fog:*"))


def live_probes(ledger: Ledger) -> list[Record]:
    return ledger.find("artifacts", kind="probe", status=LIVE)


def later_failure(ledger: Ledger, run: Record) -> Record | None:
    """Return a later failed run of the same command in the same checkout. It cancels this run."""
    failed = ledger.newest("runs", ["fail"], command=run["command"], checkout=run.get("checkout"))
    if failed and _number(failed) > _number(run):
        return failed
    return None


def is_exact_seam(seam: Record | None) -> bool:
    """Return whether what a verdict tested is the thing that ships."""
    if not seam or seam["seamMatch"] != "exact":
        return False
    tested = seam["testedSeam"].strip()
    return bool(tested) and tested == seam["shipSeam"].strip()


def is_waived_seam(seam: Record | None) -> bool:
    """Return whether someone, by name and with a reason, accepts an inexact seam."""
    if not seam or not seam["waiver"]:
        return False
    waiver = seam["waiver"]
    return bool(waiver["by"].strip() and waiver["reason"].strip())


def _number(run: Record) -> int:
    return int(run["id"].removeprefix("run-"))

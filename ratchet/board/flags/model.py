"""What a review flag is, and what it is worked out from."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from ratchet.files import text

if TYPE_CHECKING:
    from ratchet.store.catalogue.board import RecordedFlag

TESTS_WEAKENED = "tests-weakened"
RUNNER_CHANGED = "runner-changed"
CRITERIA_CHANGED = "criteria-changed"
PROOF_OUTSIDE = "proof-outside"
PROOF_PASSES_ON_BASE = "proof-passes-on-base"
IDS = (TESTS_WEAKENED, RUNNER_CHANGED, CRITERIA_CHANGED, PROOF_OUTSIDE, PROOF_PASSES_ON_BASE)

OF_FILES = (TESTS_WEAKENED, RUNNER_CHANGED)
"""The flags that need only the changed files, and no task."""

_REASONS_SHOWN = 6


class Finding(NamedTuple):
    """One suspicious thing. `evidence` changes whenever that thing does."""

    reason: str
    evidence: str = ""

    @property
    def fingerprint(self) -> str:
        import hashlib  # Slow to load, and most tasks have no finding.

        data = f"{self.reason}\0{self.evidence}".encode(errors="backslashreplace")
        return hashlib.sha256(data).hexdigest()[:16]


class Flag(NamedTuple):
    """All the findings of one kind. An acceptance is of their `fingerprints`."""

    id: str
    detail: str
    fingerprints: tuple[str, ...] = ()
    accepted: bool = False

    @property
    def must_accept(self) -> bool:
        return self.id != PROOF_PASSES_ON_BASE

    @property
    def is_open(self) -> bool:
        return self.must_accept and not self.accepted

    @property
    def line(self) -> str:
        """Return the flag as one line for a person."""
        if self.accepted:
            return f"{self.id} (accepted): {self.detail}"
        return f"{self.id}: {self.detail}"

    def as_json(self) -> dict[str, object]:
        return {
            "id": self.id,
            "detail": self.detail,
            "must_accept": self.must_accept,
            "accepted": self.accepted,
        }

    def as_record(self) -> "RecordedFlag":
        return {"id": self.id, "detail": self.detail, "fingerprints": list(self.fingerprints)}


def from_record(record: "RecordedFlag") -> Flag:
    return Flag(record["id"], record["detail"], tuple(record["fingerprints"]))


def flag_for(flag_id: str, findings: Sequence[Finding]) -> list[Flag]:
    """Return the flag that sums these findings up, or nothing if there are none."""
    if not findings:
        return []
    reasons = list(dict.fromkeys(text.one_line(finding.reason) for finding in findings))
    detail = "; ".join(reasons[:_REASONS_SHOWN])
    if len(reasons) > _REASONS_SHOWN:
        detail += f"; and {len(reasons) - _REASONS_SHOWN} more"
    fingerprints = sorted({finding.fingerprint for finding in findings})
    return [Flag(flag_id, detail, tuple(fingerprints))]


class FileEdit(NamedTuple):
    """A changed file. It is None on the side where it does not exist."""

    path: str
    before: bytes | None
    after: bytes | None

    @property
    def old(self) -> str:
        return text.decode(self.before or b"")

    @property
    def new(self) -> str:
        return text.decode(self.after or b"")

    def finding(self, reason: str) -> Finding:
        """Return a finding whose evidence is the lines that differ, which a rebase leaves alone."""
        old = set((self.before or b"").splitlines())
        new = set((self.after or b"").splitlines())
        return Finding(reason, repr((sorted(old - new), sorted(new - old))))

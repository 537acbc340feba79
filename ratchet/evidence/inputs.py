"""The JSON that evidence commands accept. An unknown key or value is an error, never a default."""

from typing import Annotated, Any, Literal, TypeVar, get_args

import msgspec
from msgspec import UNSET, Meta, Struct, UnsetType

from ratchet.board import inputs
from ratchet.config import loader
from ratchet.errors import RatchetError

T = TypeVar("T")

_ID_IN_WORDS = "at most 100 letters, digits and `_.:/-`, starting with a letter or digit"

Text = Annotated[str, Meta(pattern=r"\S", extra={"expected": "text that is not blank"})]
Id = Annotated[
    str, Meta(pattern=r"^\w[\w.:/-]*\Z", max_length=100, extra={"expected": _ID_IN_WORDS})
]
Phase = Literal["idle", "lock", "auction", "cut", "build", "attack", "patch", "compile", "loop"]
Severity = Literal["critical", "high", "medium", "low", "info"]
Mode = Literal["code", "prompt", "docs", "workflow"]
Pressure = Literal[
    "correctness", "testability", "robustness", "maintainability", "security", "specificity",
    "clarity", "user-friction", "brevity", "conversion", "novelty",
]  # fmt: skip
Ruling = Literal["KEEP", "REVERT", "ASK", "REVERTED_AND_LEARNED"]

SEVERITIES: tuple[str, ...] = get_args(Severity)
PRESSURES: tuple[str, ...] = get_args(Pressure)


class Input(Struct, rename="camel", forbid_unknown_fields=True):
    def fields(self) -> dict[str, Any]:
        """Return it as a record's fields. What is UNSET is left out."""
        record: dict[str, Any] = msgspec.to_builtins(self)
        return record


class StateFields(Input):
    title: str | UnsetType = UNSET
    objective: str | UnsetType = UNSET
    bottleneck: str | UnsetType = UNSET
    phase: Phase | UnsetType = UNSET
    next_action: str | UnsetType = UNSET
    next_command: str | UnsetType = UNSET
    tags: list[Text] | UnsetType = UNSET


class Decision(Input):
    choice: Text
    rejected: str | list[str] = ""
    tripwire: str = ""


class TouchedFile(Input):
    path: Text
    at: Text | UnsetType = UNSET


class History(Input):
    event: str = ""
    note: str = ""


class Assumption(Input):
    text: Text
    id: Id | UnsetType = UNSET
    kill_test: str = ""
    status: Literal["untested"] = "untested"


class OpenLoop(Input):
    text: Text
    id: Id | UnsetType = UNSET
    status: Literal["open"] = "open"


class Artifact(Input):
    id: Id | UnsetType = UNSET
    kind: Text | UnsetType = UNSET
    title: Text | UnsetType = UNSET
    path: Text | UnsetType | None = UNSET
    status: Text | UnsetType = UNSET
    holes: list[Text] | UnsetType = UNSET
    revises: Id | UnsetType | None = UNSET


class Defect(Input):
    summary: Text
    id: Id | UnsetType = UNSET
    severity: Severity | UnsetType = UNSET
    artifact: Id | None = None
    feature: Id | None = None
    repro: str = ""
    status: Literal["open", "patched"] | UnsetType = UNSET


class Feature(Input):
    id: Id | UnsetType = UNSET
    name: Text | UnsetType = UNSET
    area: str | UnsetType = UNSET
    workflow: str | UnsetType = UNSET
    routes: list[str] | UnsetType = UNSET
    status: Literal["discovered", "specced", "covered", "verified"] | UnsetType = UNSET


class Test(Input):
    id: Id | UnsetType = UNSET
    feature: Id | UnsetType | None = UNSET
    name: Text | UnsetType = UNSET
    kind: Literal["unit", "integration", "e2e", "manual"] | UnsetType = UNSET
    status: Literal["pass", "fail", "missing"] | UnsetType = UNSET
    last_run: str | UnsetType | None = UNSET


class Pressures(Input):
    primary: Pressure
    secondary: Pressure | None = None


class TypedRun(Input):
    """A claim about a run. It counts only if ratchet recorded such a run."""

    id: Id | None = None
    command: Text | None = None
    passed: bool = msgspec.field(name="pass", default=True)


class Verification(Input):
    runs: list[Id | TypedRun] = []
    manual_checks: list[Text] = []
    result: str = ""


class Waiver(Input):
    by: str = ""
    reason: str = ""


class Seam(Input):
    tested_seam: str = ""
    ship_seam: str = ""
    seam_match: Literal["exact", "close-proxy", "weak-proxy", "mismatch"] | None = None
    evidence_type: (
        Literal["test", "manual", "code-read", "live-call", "static-analysis", "eval", "re-run"]
        | None
    ) = None
    method: str = ""
    independent_from_builder_method: bool | None = None
    proxy_warning: str | bool | None = None
    waiver: Waiver | None = None


class VerdictInput(Input):
    target: Text
    verdict: Ruling
    goal: str = ""
    iteration: Annotated[int, Meta(ge=0, le=10**9)] | None = None
    mode: Mode | Literal["auto"] = "auto"
    pressure: Pressures | None = None
    chosen_mutation: str = ""
    files_touched: list[str] = []
    verification: Verification = msgspec.field(default_factory=Verification)
    seam: Seam | None = None
    artifact_id: Id | None = None
    remaining_risks: list[str] = []
    next_edge: str = ""


def read(value: object, shape: type[T], what: str) -> T:
    """Return the value as that shape, or refuse it. `what` names it for the error."""
    try:
        converted = loader.convert(value, shape)
    except loader.Invalid as error:
        raise RatchetError(f"The {what} is not usable: {error}") from None
    inputs.text(msgspec.json.encode(value).decode(), what)  # This limits its size.
    return converted


def clamp(value: float, lowest: int, highest: int) -> float:
    """Return an estimate within its range. A whole number becomes an int, and prints as one."""
    value = min(highest, max(lowest, value))
    if value % 1 == 0:
        return int(value)
    return value

"""The JSON that evidence commands accept. An unknown key or value is an error, never a default."""

import re
from typing import Annotated, Any, Literal, TypeVar, get_args

import msgspec
from msgspec import UNSET, Meta, Struct, UnsetType

from ratchet.board import inputs
from ratchet.errors import RatchetError

T = TypeVar("T")

Text = Annotated[str, Meta(pattern=r"\S")]
Id = Annotated[str, Meta(pattern=r"^\w[\w.:/-]*\Z", max_length=100)]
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
        """As a record's fields. What is UNSET is left out."""
        record: dict[str, Any] = msgspec.to_builtins(self)
        return record


class State(Input):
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


class Verdict(Input):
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
    """The value as that shape, or a refusal that names the fault and what would do."""
    try:
        inputs.text(msgspec.json.encode(value).decode().replace("\\u0000", "\0"), what)
        return msgspec.convert(value, shape)
    except UnicodeEncodeError:
        raise RatchetError(f"The {what} is not valid UTF-8. Convert it, then try again.") from None
    except msgspec.ValidationError as error:
        raise RatchetError(
            f"The {what} is not usable: {error}. {_advice(str(error), shape)}"
        ) from None


def _advice(error: str, shape: type[Any]) -> str:
    """The values or keys that are valid at the place which the error names."""
    found = _plain(msgspec.inspect.type_info(shape))
    for name in re.findall(
        r"\.(\w+)", error.rpartition("- at `$")[2] if "- at `$" in error else ""
    ):
        fields = [f for kind in found for f in getattr(kind, "fields", ()) if f.encode_name == name]
        found = [kind for field in fields for kind in _plain(field.type)]
    choices = [str(value) for kind in found for value in getattr(kind, "values", ())]
    keys = [field.encode_name for kind in found for field in getattr(kind, "fields", ())]
    if choices:
        return f"Use one of: {', '.join(choices)}."
    return f"Its keys are: {', '.join(keys)}." if keys else "Correct that value."


def _plain(kind: Any) -> list[Any]:
    """A type's alternatives, through unions and lists."""
    inner = getattr(kind, "types", None) or ([kind.item_type] if hasattr(kind, "item_type") else [])
    return [leaf for each in inner for leaf in _plain(each)] or [kind]

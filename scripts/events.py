"""Write what follows from the catalogue of events: `python -m scripts.events`.

That is the small table that hooks load, the types that mypy checks against, and the docs table.
"""

import inspect
import re
from pathlib import Path
from typing import NamedTuple, get_args

from ratchet.store.catalogue import KINDS, Kind
from ratchet.store.catalogue.declare import Subject

ROOT = Path(__file__).resolve().parent.parent
_NOTICE = "Generated from `store/catalogue/` by `python -m scripts.events`. Do not edit it."
_TABLE_HEAD = "| Kind | Subject | Sign of life | Data |\n|---|---|---|---|\n"
_SUBJECT_WORDS = {
    "task": "a task",
    "session": "a session",
    "run": "a run",
    "file": "a file",
    "transcript": "a transcript",
}


class Writer(NamedTuple):
    """A function that appends events. `kinds.<name>` decorates it with an overload for each kind.

    `parameters` is its signature. It takes the kinds that start with `prefix`, named without the
    prefix, and of those only the ones of `subject`.
    """

    name: str
    parameters: str
    prefix: str = ""
    subject: Subject | None = None
    returns: str = "None"


_WRITERS = (
    Writer(
        "log_writer",
        "db: Db, *, repo: str, subject: str, kind: {kind}, session: str, "
        "agent: str | None = None, data: {data}",
        returns="{event}",
    ),
    Writer("caller_writer", "db: Db, kind: {kind}, repo: str, subject: str, data: {data}"),
    Writer("task_writer", "db: Db, kind: {kind}, task: Task, /, {keywords}", subject="task"),
    Writer(
        "session_writer", "db: Db, caller: Caller, kind: {kind}, /, {keywords}", subject="session"
    ),
    Writer("delivery_writer", "number: int, kind: {kind}, text: str, {keywords}", "delivery."),
    Writer("herd_writer", "kind: {kind}, issue: int | None, /, {keywords}", "herd."),
    Writer("run_writer", "kind: {kind}, {keywords}", "loop.", subject="run"),
)

_STUB_START = f'''"""{_NOTICE}"""

# No two overloads have the same kind, so mypy need not look for overlaps.
# mypy: disable-error-code="performance-limit"

from collections.abc import Callable
from typing import Generic, Literal, NamedTuple, Protocol, TypeAlias, TypeVar, Unpack, overload

from ratchet.board.caller import Caller
from ratchet.store import catalogue
from ratchet.store.connection import Db
from ratchet.store.events import BaseEvent
from ratchet.store.tasks import Task

BY_SUBJECT: dict[str, tuple[str, ...]]
ALIVE: frozenset[str]

_Kind = TypeVar("_Kind")
_Data = TypeVar("_Data")

class _Event(BaseEvent, Generic[_Kind, _Data]):
    kind: _Kind
    data: _Data

class _Record(NamedTuple, Generic[_Kind, _Data]):
    kind: _Kind
    at: float
    data: _Data
'''


def table_module() -> str:
    """Return `store/kinds.py`, which imports nothing."""
    lines = [f'"""{_NOTICE}"""', "", "BY_SUBJECT = {"]
    for subject in get_args(Subject):
        lines.append(f'    "{subject}": (')
        lines += [f'        "{k.name}",' for k in KINDS.values() if subject in k.subjects]
        lines.append("    ),")
    lines += ["}", "ALIVE = frozenset(("]
    lines += [f'    "{kind.name}",' for kind in KINDS.values() if kind.alive]
    lines += ["))", "", "", "def _unchanged(function):", "    return function", "", ""]
    lines.append("# These decorators only give mypy a writer's overloads, which are in kinds.pyi.")
    lines += [f"{writer.name} = _unchanged" for writer in _WRITERS]
    return "\n".join(lines) + "\n"


def stub() -> str:
    """Return `store/kinds.pyi`: a type for each kind's events, and each writer's overloads."""
    lines = [_STUB_START]
    for kind in KINDS.values():
        if kind.common:
            lines.append(f"class {_data(kind)}({_path(kind.common)}, {_path(kind.payload)}): ...")
        lines.append(
            f'{event_type(kind)}: TypeAlias = _Event[Literal["{kind.name}"], {_data(kind)}]'
        )
    lines += _union("Event", [event_type(kind) for kind in KINDS.values()])
    lines += _union("EvidenceEvent", [event_type(kind) for kind in _family("evidence.")])
    lines += _union("EvidenceKind", [_literal(kind, "evidence.") for kind in _family("evidence.")])
    records = [
        f"_Record[{_literal(kind, 'delivery.')}, {_path(kind.payload)}]"
        for kind in _family("delivery.")
    ]
    lines += _union("DeliveryRecord", records)
    lines += _run_notes()
    for writer in _WRITERS:
        lines += _overloads(writer)
    return "\n".join(lines) + "\n"


def _run_notes() -> list[str]:
    """Return the types of `Run.notes`: an event's data, with its time and its short kind."""
    lines = [""]
    names = []
    for kind in _family("loop."):
        if "run" not in kind.subjects or kind.name == "loop.attempt":
            continue
        names.append(f"{event_type(kind)}Note")
        lines.append(f"class {names[-1]}({_data(kind)}):")
        lines += [f"    kind: {_literal(kind, 'loop.')}", "    at: str"]
    return lines + _union("RunNote", names)


def _overloads(writer: Writer) -> list[str]:
    protocol = "_" + _camel_case(writer.name)
    lines = ["", f"class {protocol}(Protocol):"]
    for kind in _family(writer.prefix):
        if writer.subject and writer.subject not in kind.subjects:
            continue
        # A family's own writer fills in the common keys.
        given = _path(kind.payload) if writer.prefix else _data(kind)
        signature = f"(self, {writer.parameters}) -> {writer.returns}".format(
            kind=_literal(kind, writer.prefix),
            data=given,
            keywords=f"**data: Unpack[{given}]",
            event=event_type(kind),
        )
        lines += ["    @overload", f"    def __call__{signature}: ..."]
    return [*lines, "", f"def {writer.name}(function: Callable[..., object]) -> {protocol}: ..."]


def _union(name: str, members: list[str]) -> list[str]:
    return ["", f"{name}: TypeAlias = (", "    " + "\n    | ".join(members), ")"]


def _family(prefix: str) -> list[Kind]:
    return [kind for kind in KINDS.values() if kind.name.startswith(prefix)]


def _literal(kind: Kind, prefix: str) -> str:
    return f'Literal["{kind.name.removeprefix(prefix)}"]'


def _camel_case(name: str) -> str:
    return "".join(word.capitalize() for word in re.split(r"[._-]", name))


def event_type(kind: Kind) -> str:
    """Return the name that kinds.pyi gives to an event of this kind."""
    return _camel_case(kind.name)


def _data(kind: Kind) -> str:
    if kind.common:
        return f"{event_type(kind)}Data"
    return _path(kind.payload)


def _path(shape: type) -> str:
    return f"{shape.__module__.removeprefix('ratchet.store.')}.{shape.__name__}"


def docs_table() -> str:
    """Return the table of kinds. Kinds that are declared alike share a row."""
    rows: dict[str, list[str]] = {}
    for kind in KINDS.values():
        subjects = " or ".join(_SUBJECT_WORDS.get(each, f"`{each}`") for each in kind.subjects)
        alive = "yes" if kind.alive else "no"
        rows.setdefault(f"{subjects} | {alive} | {_described(kind)}", []).append(f"`{kind.name}`")
    return _TABLE_HEAD + "".join(f"| {', '.join(names)} | {row} |\n" for row, names in rows.items())


def _described(kind: Kind) -> str:
    required, optional = [], []
    for shape in filter(None, (kind.common, kind.payload)):
        for key in shape.__annotations__:
            keys = required if key in vars(shape)["__required_keys__"] else optional
            keys.append(f"`{key}`")
    sentences = []
    if required:
        sentences.append(f"{', '.join(required)}.")
    if optional:
        sentences.append(f"Optional: {', '.join(optional)}.")
    sentences += inspect.cleandoc(kind.payload.__doc__ or "").splitlines()
    return " ".join(sentences) or "None."


def outputs() -> dict[Path, str]:
    """Return each generated file's path and what it should hold."""
    page = ROOT / "docs" / "database.md"
    before, _, rest = page.read_text(encoding="utf-8").partition("| Kind |")
    after = rest.partition("\n\n")[2]
    return {
        ROOT / "ratchet" / "store" / "kinds.py": table_module(),
        ROOT / "ratchet" / "store" / "kinds.pyi": stub(),
        page: f"{before}{docs_table()}\n{after}",
    }


if __name__ == "__main__":
    for path, content in outputs().items():
        path.write_text(content, encoding="utf-8")

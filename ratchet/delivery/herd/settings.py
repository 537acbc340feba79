"""`.ratchet/herd.json`. No message quotes a value from it, since `env` may hold secrets."""

import json
import os
import re
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, TypeVar

import msgspec
import regex
from msgspec import Meta, Struct, field

from ratchet.errors import RatchetError
from ratchet.files import text

FILE = ".ratchet/herd.json"

_Count = Annotated[int, Meta(ge=1)]
_Amount = Annotated[float, Meta(gt=0, le=1e9)]
_Word = Annotated[str, Meta(min_length=1)]
_Words = Annotated[list[str], Meta(min_length=1)]
_SHELL = re.compile(r"(?:ba|da|z|k|fi|a)?sh|pwsh|powershell|cmd", re.I)
_TAKES_CODE = re.compile(r"-[a-z]*c|-command|/c", re.I)

S = TypeVar("S", bound=Struct)


class Usage(Struct, rename="camel"):
    cost_usd: str | None = None
    tokens_in: str | None = None
    tokens_out: str | None = None


class Adapter(Struct, rename="camel"):
    launch: _Words
    resume: _Words | None = None
    prompt_template: str = "{prompt}"
    model: _Word | None = None
    env: dict[str, str] = {}
    requires_env: list[_Word] = []
    usage: Usage = field(default_factory=Usage)


class Route(Struct):
    adapters: _Words
    policy: Literal["failover", "round-robin"] = "failover"


class Routing(Struct):
    default: Route
    labels: dict[str, Route] = {}


class Limits(Struct, rename="camel", kw_only=True):
    max_workers: _Count = 3
    poll_seconds: _Amount = 15
    rework_cap: Annotated[int, Meta(ge=0)] = 2
    claim_timeout_seconds: _Amount = 300
    worker_timeout_seconds: _Amount = 3600
    adapter_failure_threshold: _Count = 2
    log_dir: _Word = ".ratchet/logs"
    log_retention_days: Annotated[float, Meta(ge=0, le=1e9)] = 14
    max_cost_usd: _Amount | None = None


class Settings(Limits, kw_only=True):
    adapters: dict[str, Adapter]
    routing: Routing


class Orders(NamedTuple):
    """What the command line adds for one run."""

    once: bool = False
    dry_run: bool = False
    max_workers: int | None = None
    scope: frozenset[int] = frozenset()
    """The only items to work on. With none, all are."""


class _Mistake(ValueError):
    pass


def load(repo: str) -> Settings:
    path = Path(repo, FILE)
    if not path.is_file():
        raise RatchetError(f"There is no {path}. Run `ratchet herd init`.")
    try:
        return _settings(json.loads(text.decode(path.read_bytes()), object_pairs_hook=_entries))
    except json.JSONDecodeError as error:
        problem = f"line {error.lineno}: {error.msg.removesuffix(' at')} (column {error.colno})"
    except (ValueError, RecursionError) as error:
        problem = str(error)
    raise RatchetError(f"{FILE}: {problem}. Fix that and run the command again.")


def warnings(settings: Settings) -> list[str]:
    """Settings that are valid, and will not do what they seem to."""
    found = []
    for name, adapter in settings.adapters.items():
        if adapter.model and not _uses_model(adapter):
            found.append(f"adapters.{name}.model has no effect: put {{model}} in its launch.")
        if settings.max_cost_usd and not adapter.usage.cost_usd:
            found.append(f"adapters.{name} has no usage.costUsd, so maxCostUsd cannot count it.")
    return found


def _entries(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    table: dict[str, Any] = {}
    for key, value in pairs:
        if key in table:
            raise _Mistake(f"the key {key!r} is there twice")
        words = [key, *(value if isinstance(value, list) else [value])]
        if any(isinstance(word, str) and re.search("[\0\ud800-\udfff]", word) for word in words):
            raise _Mistake(f"{key!r} holds a character that cannot be passed to a program")
        table[key] = value
    return table


def _settings(raw: object) -> Settings:
    top = _table(raw, "the file")
    listed = _table(top.get("adapters", {}), "adapters")
    if not listed:
        raise _Mistake("adapters must name at least one agent")
    adapters = {name: _adapter(entry, f"adapters.{name}") for name, entry in listed.items()}
    names = list(adapters)
    routing = _table(top.get("routing", {}), "routing")
    labels = _table(routing.get("labels", {}), "routing.labels")
    routes = {
        "default": _route(routing.get("default", names), "routing.default", names),
        "labels": {key: _route(to, f"routing.labels.{key}", names) for key, to in labels.items()},
    }
    parts = {"adapters": adapters, "routing": _struct(routing | routes, Routing, "routing")}
    return _struct(top | parts, Settings, "")


def _adapter(raw: object, where: str) -> Adapter:
    table = _table(raw, where)
    usage = _struct(table.get("usage", {}), Usage, f"{where}.usage")
    adapter = _struct(table | {"usage": usage}, Adapter, where)
    for key, pattern in table.get("usage", {}).items():
        try:
            is_usable = pattern is None or regex.compile(pattern).groups == 1
        except Exception:  # Odd patterns raise more than `regex.error`.
            is_usable = False
        if not is_usable:
            raise _Mistake(f"{where}.usage.{key} must be a regex with one group, for the number")
    _check_argv(adapter.launch, f"{where}.launch")
    _check_argv(adapter.resume or adapter.launch, f"{where}.resume")
    if any(not name or "=" in name for name in adapter.env):
        raise _Mistake(f"{where}.env has a name that is empty or holds `=`")
    if adapter.model is None and _uses_model(adapter):
        raise _Mistake(f"{where} uses {{model}} but has no model")
    return adapter


def _uses_model(adapter: Adapter) -> bool:
    words = [*adapter.launch, *(adapter.resume or []), adapter.prompt_template]
    return any("{model}" in word for word in words)


def _check_argv(argv: list[str], where: str) -> None:
    """The prompt holds an item's text, so it must not end up inside a script."""
    in_shell = False
    for before, word in zip(["", *argv], argv, strict=False):
        in_shell |= bool(_SHELL.fullmatch(os.path.basename(before).removesuffix(".exe")))
        is_code = not before or (in_shell and _TAKES_CODE.fullmatch(before))
        if "{prompt}" in word and (is_code or not re.fullmatch(r"(--[\w-]+=)?\{prompt\}", word)):
            raise _Mistake(
                f"in {where}, {{prompt}} must be an argument of its own, and never a script "
                '(pass it to one as "$1")'
            )


def _route(raw: object, where: str, names: list[str]) -> Route:
    if isinstance(raw, str):
        raw = [raw]
    route = _struct({"adapters": raw} if isinstance(raw, list) else raw, Route, where)
    for name in route.adapters:
        if name not in names:
            raise _Mistake(f"{where} names {name!r}, but the adapters are {text.some(names)}")
    return route


def _table(raw: object, where: str) -> dict[str, Any]:
    if not isinstance(raw, dict):
        raise _Mistake(f"{where} must be an object, in braces")
    return raw


def _struct(raw: object, kind: type[S], where: str) -> S:
    known = list(kind.__struct_encode_fields__)
    for key in _table(raw, where):
        if key not in known:
            place = f"{where}.{key}".lstrip(".")
            raise _Mistake(f"{place} is no setting (the nearest is {text.nearest(key, known)})")
    try:
        return msgspec.convert(raw, kind)
    except msgspec.ValidationError as error:
        problem, _, path = str(error).partition(" - at `$")
        place = (where + path.rstrip("`")).lstrip(".")
        raise _Mistake(f"{place}: {problem[0].lower()}{problem[1:]}") from None

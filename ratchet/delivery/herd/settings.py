"""`.ratchet/herd.json`. No message quotes a value from it, since `env` may hold secrets."""

import os
import re
from itertools import pairwise
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

import msgspec
import regex
from msgspec import Meta, Struct, field

from ratchet.config import formats, loader
from ratchet.errors import RatchetError
from ratchet.files import text
from ratchet.worker import metering

FILE = ".ratchet/herd.json"

_Count = Annotated[int, Meta(ge=1)]
_Amount = Annotated[float, Meta(gt=0, le=1e9)]
_Word = Annotated[str, Meta(min_length=1)]
_Words = Annotated[list[str], Meta(min_length=1)]
_SHELL = re.compile(r"(?:ba|da|z|k|fi|a)?sh|pwsh|powershell|cmd", re.I)
_TAKES_CODE = re.compile(r"-[a-z]*c|-command|/c", re.I)


class _Table(Struct, rename="camel", forbid_unknown_fields=True):
    pass


class UsagePatterns(_Table):
    cost_usd: str | None = None
    tokens_in: str | None = None
    tokens_out: str | None = None


class AdapterSettings(_Table):
    launch: _Words
    resume: _Words | None = None
    review: _Words | None = None
    prompt_template: str = "{prompt}"
    model: _Word | None = None
    env: dict[str, str] = {}
    requires_env: list[_Word] = []
    usage: UsagePatterns = field(default_factory=UsagePatterns)

    @property
    def reports_cost(self) -> bool:
        return bool(self.usage.cost_usd) or metering.can_count(self.launch)


class Route(_Table):
    adapters: _Words
    policy: Literal["failover", "round-robin"] = "failover"


class Routing(_Table):
    default: Route
    labels: dict[str, Route] = {}


class HerdLimits(_Table, kw_only=True):
    max_workers: _Count = 3
    poll_seconds: _Amount = 15
    rework_cap: Annotated[int, Meta(ge=0)] = 2
    claim_timeout_seconds: _Amount = 300
    worker_timeout_seconds: _Amount = 3600
    adapter_failure_threshold: _Count = 2
    log_dir: _Word = ".ratchet/logs"
    log_retention_days: Annotated[float, Meta(ge=0, le=1e9)] = 14
    max_cost_usd: _Amount | None = None


class HerdSettings(HerdLimits, kw_only=True):
    adapters: dict[str, AdapterSettings]
    routing: Routing


class Orders(NamedTuple):
    """What the command line adds for one run."""

    once: bool = False
    dry_run: bool = False
    max_workers: int | None = None
    scope: frozenset[int] = frozenset()
    """The only items to work on. With none, all are."""
    max_spend: float | None = None
    """In US dollars. It replaces `maxCostUsd`."""
    until: float | None = None
    """When to stop, in seconds since the epoch."""
    fresh: bool = False
    """Whether to forget the spend and the rate limits that earlier runs left."""
    review: bool = False
    """Whether to review each submission, and land those that need no person."""


def load(repo: str) -> HerdSettings:
    """Read and check the herd's settings for a repo."""
    path = Path(repo, FILE)
    if not path.is_file():
        raise RatchetError(f"There is no {path}. Run `ratchet herd init`.")
    try:
        document = formats.parse_json(formats.decode(path.read_bytes()))
        settings = loader.convert(_with_full_routes(document), HerdSettings)
        _check(settings)
    except loader.Invalid as error:
        raise RatchetError(f"{FILE}: {error}") from None
    return settings


def warnings(settings: HerdSettings, max_spend: float | None = None) -> list[str]:
    """Name the settings that are valid, and will not do what they seem to."""
    found = []
    for name, adapter in settings.adapters.items():
        if adapter.model and not _uses_model(adapter):
            found.append(f"adapters.{name}.model has no effect: put {{model}} in its launch.")
        for folder in _missing_folders(adapter):
            found.append(
                f"adapters.{name} opens {folder}, which does not exist. If the repo has moved, "
                f"correct {FILE}, or delete it and run `ratchet herd init`."
            )
        limit = "--max-spend" if max_spend else "maxCostUsd"
        if (max_spend or settings.max_cost_usd) and not adapter.reports_cost:
            found.append(
                f"adapters.{name} has no usage.costUsd, so {limit} cannot count it: "
                "its cost is unknown."
            )
    return found


def _missing_folders(adapter: AdapterSettings) -> list[str]:
    """Return the folders that the command opens with `--add-dir`, and whose parent is gone too."""
    opened = [word for flag, word in pairwise(adapter.launch) if flag == "--add-dir"]
    return [each for each in opened if Path(each).is_absolute() and not Path(each).parent.exists()]


def _with_full_routes(document: Any) -> Any:
    """Write out the short forms of routes. Without a default route, every adapter is in it."""
    if not isinstance(document, dict):
        return document
    adapters = document.get("adapters")
    if not (adapters and isinstance(adapters, dict)):
        raise loader.wrong("adapters", "an object that names at least one agent")
    routing = document.get("routing", {})
    if not isinstance(routing, dict):
        return document
    routing = routing | {"default": _full_route(routing.get("default", list(adapters)))}
    if isinstance(routing.get("labels"), dict):
        routing["labels"] = {label: _full_route(to) for label, to in routing["labels"].items()}
    return document | {"routing": routing}


def _full_route(route: object) -> object:
    if isinstance(route, str):
        return {"adapters": [route]}
    if isinstance(route, list):
        return {"adapters": route}
    return route


def _check(settings: HerdSettings) -> None:
    """Check what the types cannot say."""
    for name, adapter in settings.adapters.items():
        _check_adapter(adapter, f"adapters.{name}")
    routes = {"routing.default": settings.routing.default}
    for label, route in settings.routing.labels.items():
        routes[f"routing.labels.{label}"] = route
    for key, route in routes.items():
        if not settings.adapters.keys() >= set(route.adapters):
            raise loader.wrong(key, f"name only adapters: {text.some(list(settings.adapters))}")


def _check_adapter(adapter: AdapterSettings, key: str) -> None:
    for name, pattern in msgspec.to_builtins(adapter.usage).items():
        if pattern is not None and not _has_one_group(pattern):
            raise loader.wrong(f"{key}.usage.{name}", "a regex with one group, for the number")
    _check_argv(adapter.launch, f"{key}.launch")
    _check_argv(adapter.resume or [], f"{key}.resume")
    _check_argv(adapter.review or [], f"{key}.review")
    if any(not name or "=" in name for name in adapter.env):
        raise loader.wrong(f"{key}.env", "an object with no name that is empty or holds `=`")
    if adapter.model is None and _uses_model(adapter):
        raise loader.Invalid(key, f"`{key}` uses {{model}} but has no model. Add `model` to it.")


def _has_one_group(pattern: str) -> bool:
    try:
        return regex.compile(pattern).groups == 1
    except Exception:  # Odd patterns raise more than `regex.error`.
        return False


def _uses_model(adapter: AdapterSettings) -> bool:
    words = [*adapter.launch, *(adapter.resume or []), *(adapter.review or [])]
    words.append(adapter.prompt_template)
    return any("{model}" in word for word in words)


def _check_argv(argv: list[str], key: str) -> None:
    """Refuse a command that would put the prompt, which holds an item's text, in a script."""
    in_shell = False
    for before, word in zip(["", *argv], argv, strict=False):
        in_shell |= bool(_SHELL.fullmatch(os.path.basename(before).removesuffix(".exe")))
        is_code = not before or (in_shell and _TAKES_CODE.fullmatch(before))
        if "{prompt}" in word and (is_code or not re.fullmatch(r"(--[\w-]+=)?\{prompt\}", word)):
            raise loader.Invalid(
                key,
                f"in `{key}`, {{prompt}} must be an argument of its own, and never a script. "
                'Pass it to a script as "$1".',
            )

"""Every key of `ratchet.toml`, with its type and default.

To add a key, add a field here and a row in `docs/config.md`. Code reads it as
`config.section.key`. A hook imports this module only when its cached config is out of date.
"""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, get_args, get_origin

Profile = Literal["standard", "strict"]
Prices = Mapping[str, Mapping[str, float]]


class Repo:
    default_branch: str = "main"
    worktrees_dir: str = ".worktrees"


class Guardrails:
    profile: Profile = "strict"
    off: Sequence[str] = []
    extra: Sequence[str] = []
    big_read_lines: float = 350
    main_tree_allow: Sequence[str] = []


class ReviewSection:
    strict: bool = False


class Undo:
    enabled: bool = False
    max_file_mb: float = 10
    keep_days: float = 7
    max_total_mb: float = 1000


class Notify:
    command: str = ""


class Roles:
    spec_tests: Sequence[str] = ["tests/spec/**"]


class Proofs:
    timeout_s: float = 600


class Worktree:
    setup: str = ""


class Map:
    exclude: Sequence[str] = []
    gate: Sequence[str] = []


class Evidence:
    timeout_s: float = 120


class Delivery:
    backend: str = "local"
    gate_timeout_s: float = 1800
    merge_without_ci: bool = False
    review_apps: Sequence[str] = []


class Thresholds:
    live_minutes: float = 10
    idle_minutes: float = 60


class Pdf:
    extractor: str = "liteparse"
    timeout_s: float = 60
    ocr_timeout_s: float = 600
    ocr_min_chars: float = 200
    ocr_language: str = "eng"
    max_file_bytes: float = 200 * 1024 * 1024


class Usage:
    weights: Prices = {}  # noqa: RUF012 (nothing can change a Mapping)
    session_budget: float = 0


class Sections:
    """The tables of the file. `[loop]` is declared in `loops/settings/`: no hook needs it."""

    repo: Repo
    guardrails: Guardrails
    review: ReviewSection
    undo: Undo
    notify: Notify
    roles: Roles
    proofs: Proofs
    worktree: Worktree
    map: Map
    evidence: Evidence
    delivery: Delivery
    thresholds: Thresholds
    pdf: Pdf
    usage: Usage


# Each key's default, by dotted name.
SETTINGS: dict[str, Any] = {
    f"{name}.{key}": getattr(section, key)
    for name, section in Sections.__annotations__.items()
    for key in section.__annotations__
}

# The keys that take one of a few words.
CHOICES: dict[str, tuple[str, ...]] = {
    f"{name}.{key}": get_args(kind)
    for name, section in Sections.__annotations__.items()
    for key, kind in section.__annotations__.items()
    if get_origin(kind) is Literal
}

# Where two match, the earlier one answers.
BUILT_IN_RULES = (
    "fs-destructive",
    "git-destructive",
    "env-files",
    "owner-only",
    "roles",
    "main-tree",
    "python-venv",
    "big-read",
    "secrets",
    "data-destructive",
    "infra-destructive",
    "publish",
    "machine",
)


def conform(value: object, like: object) -> Any:
    """Return the value in the type of `like`. The ValueError says what was expected."""
    if isinstance(like, bool):
        if isinstance(value, bool):
            return value
        raise ValueError("true or false, without quotes")
    if isinstance(like, dict):
        return _weights(value)
    if isinstance(like, list):
        items = [value] if isinstance(value, str) else value
        if isinstance(items, list) and all(_is_text(item) for item in items):
            return items
        raise ValueError('a list of strings, such as ["a", "b"]')
    if isinstance(like, str):
        if isinstance(value, str) and _is_text(value) and value.strip():
            return value
        raise ValueError("text in quotes")
    if isinstance(value, int | float) and not isinstance(value, bool) and 0 <= value < 1e15:
        return value
    raise ValueError("a number, 0 or more, without quotes")


def _weights(value: object) -> dict[str, dict[str, float]]:
    """Check the one setting that is a table: prices, by the start of a model's name."""
    prices = {"input", "cache_write", "cache_read", "output"}
    shape = "{ input = 3, cache_write = 3.75, cache_read = 0.3, output = 15 }"
    if not isinstance(value, dict):
        raise ValueError(f'a table of lines such as "claude-sonnet" = {shape}')
    weights = {}
    for model, row in value.items():
        try:
            if not isinstance(row, dict) or row.keys() - {"cache_write_1h"} != prices:
                raise ValueError
            weights[model] = {kind: conform(price, 0) for kind, price in row.items()}
        except ValueError:
            raise ValueError(f'four prices for each model, as in "{model}" = {shape}') from None
    return weights


def _is_text(value: object) -> bool:
    return isinstance(value, str) and "\0" not in value

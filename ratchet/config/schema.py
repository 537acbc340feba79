"""Every config key, with its default. A value must have the type of its default."""

from typing import Any

SETTINGS: dict[str, Any] = {
    "repo.default_branch": "main",
    "repo.worktrees_dir": ".worktrees",
    "guardrails.profile": "strict",
    "guardrails.off": [],
    "guardrails.extra": [],
    "guardrails.big_read_lines": 350,
    "guardrails.main_tree_allow": [],
    "review.strict": False,
    "undo.enabled": False,
    "roles.spec_tests": ["tests/spec/**"],
    "proofs.timeout_s": 600,
    "map.exclude": [],
    "map.gate": [],
    "evidence.timeout_s": 120,
    "delivery.backend": "local",
    "delivery.gate_timeout_s": 1800,
    "thresholds.live_minutes": 10,
    "thresholds.idle_minutes": 60,
    "pdf.extractor": "liteparse",
    "pdf.timeout_s": 60,
    "pdf.ocr_timeout_s": 600,
    "pdf.ocr_min_chars": 200,
    "pdf.ocr_language": "eng",
    "pdf.max_file_bytes": 200 * 1024 * 1024,
    "usage.weights": {},
}

# The keys that take one of a few words.
CHOICES = {"guardrails.profile": ("standard", "strict")}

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
    """The value in the type of `like`. The ValueError says what was expected."""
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
    raise ValueError("a number, 0 or more")


def _weights(value: object) -> dict[str, dict[str, float]]:
    """The one setting that is a table: prices, by the start of a model's name."""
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

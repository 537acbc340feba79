"""Every config key, with its default. A value must have the type of its default."""

from typing import Any

SETTINGS: dict[str, Any] = {
    "repo.default_branch": "main",
    "repo.worktrees_dir": ".worktrees",
    "guardrails.off": [],
    "guardrails.extra": [],
    "guardrails.big_read_lines": 350,
    "guardrails.main_tree_allow": [],
    "roles.spec_tests": ["tests/spec/**"],
    "proofs.timeout_s": 600,
    "thresholds.live_minutes": 10,
    "thresholds.idle_minutes": 60,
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
)


def conform(value: object, like: object) -> Any:
    """The value in the type of `like`. The ValueError says what was expected."""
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


def _is_text(value: object) -> bool:
    return isinstance(value, str) and "\0" not in value

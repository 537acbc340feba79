"""Change `[guardrails]` in a repo's `ratchet.toml`, leaving the rest of the file as it was."""

from pathlib import Path
from typing import Any

from ratchet import config, home
from ratchet.config.schema import BUILT_IN_RULES, conform
from ratchet.errors import RatchetError, UsageError
from ratchet.files import text, toml_edit, user_files
from ratchet.setup import toml_settings
from ratchet.setup.host_settings import refuse, source_of
from ratchet.vcs.checkout import CONFIG_NAME, Checkout


def set_profile(repo: Checkout, profile: str) -> bool:
    """Set the profile, and return whether the file changed."""
    path = _config_file(repo)
    if _guardrails(path).get("profile") == profile:
        return False
    _write(path, "profile", profile)
    return True


def turn_off(repo: Checkout, rule: str) -> bool:
    """Add a rule to the `off` list, and return whether the file changed."""
    path = _config_file(repo)
    off = _off_list(path)
    if rule in off:
        return False
    _require_known(repo, rule)
    _write(path, "off", [*off, rule])
    return True


def turn_on(repo: Checkout, rule: str) -> bool:
    """Take a rule out of the `off` list, and return whether the file changed."""
    path = _config_file(repo)
    off = _off_list(path)
    if rule in config.load(None).guardrails.off:
        raise RatchetError(
            f"{rule} is off for every repo. Take it out of `off` in {home.path('config.toml')}."
        )
    if rule not in off:
        _require_known(repo, rule)
        return False
    _write(path, "off", [name for name in off if name != rule])
    return True


def _config_file(repo: Checkout) -> Path:
    if not repo.opted_in:
        raise RatchetError(f"This repo has no {CONFIG_NAME}. Run `ratchet init` first.")
    return Path(repo.main, CONFIG_NAME)


def _require_known(repo: Checkout, rule: str) -> None:
    known = [*BUILT_IN_RULES, *(own["id"] for own in config.load(repo.main).rules)]
    if rule not in known:
        nearest = text.nearest(rule, known)
        raise UsageError(text.one_line(f"There is no rule `{rule}`. Did you mean `{nearest}`?"))


def _guardrails(path: Path) -> dict[str, Any]:
    table = toml_settings.read(path).get("guardrails", {})
    if not isinstance(table, dict):
        refuse(path, "has a `guardrails` that is not a [guardrails] section")
    return table


def _off_list(path: Path) -> list[str]:
    try:
        return list(conform(_guardrails(path).get("off", []), []))
    except ValueError as expected:
        refuse(path, f"has a guardrails.off that is not {expected}")


def _write(path: Path, key: str, value: str | list[str]) -> None:
    """Set one key. The file keeps its comments, encoding, byte order mark and line ends."""
    try:
        source = toml_edit.with_values(source_of(path), ["guardrails"], {key: value})
    except toml_edit.CannotEdit:
        refuse(path, "does not keep its settings for the guard under one [guardrails] heading")
    user_files.replace(path, toml_edit.saved_like(path.read_bytes(), source))

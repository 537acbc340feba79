"""Change `[guardrails]` in a repo's `ratchet.toml`, leaving the rest of the file as it was."""

import tomllib
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from ratchet import config, home
from ratchet.config.schema import BUILT_IN_RULES, conform
from ratchet.errors import RatchetError, UsageError
from ratchet.files import text, user_files
from ratchet.setup import toml_settings
from ratchet.setup.host_settings import refuse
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
    data = path.read_bytes()
    wanted = toml_settings.read(path) | {"guardrails": _guardrails(path) | {key: value}}
    try:
        source = _edited(text.decode(data), key, value)
        is_exact = tomllib.loads(source) == wanted
    except (TOMLKitError, ValueError):
        is_exact = False
    if not is_exact:
        refuse(path, "does not keep its settings for the guard under one [guardrails] heading")

    encoding = text.encoding_of(data)
    saved = data.decode(encoding, "replace")
    if "\r\n" in saved:
        source = source.replace("\n", "\r\n")
    if saved.startswith("\ufeff"):
        source = "\ufeff" + source
    user_files.replace(path, source.encode(encoding, "replace"))


def _edited(source: str, key: str, value: str | list[str]) -> str:
    document = tomlkit.parse(_with_section(source))
    table: Any = document["guardrails"]
    present = table.get(key)
    if not (isinstance(present, list) and isinstance(value, list)):
        table[key] = value
        return tomlkit.dumps(document)
    # Changing the list in place keeps its layout, and the comments on the other items.
    for index in reversed(range(len(present))):
        if present[index] not in value:
            del present[index]
    present.extend([name for name in value if name not in present])
    return tomlkit.dumps(document)


def _with_section(source: str) -> str:
    """Add a [guardrails] heading at the end, unless the file already defines that table.

    Left to add it above [[guardrails.rules]], tomlkit would repeat that line's comment.
    """
    if not source.strip():
        return "[guardrails]\n"
    source = source.removesuffix("\n") + "\n"
    extended = f"{source}\n[guardrails]\n"
    try:
        tomllib.loads(extended)
    except tomllib.TOMLDecodeError:
        return source
    return extended

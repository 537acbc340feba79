"""Merge ratchet's hooks into a host's JSON settings, leaving all else as it is."""

import json
import os
import re
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal, NoReturn

from ratchet import home
from ratchet.errors import RatchetError
from ratchet.files import inputs, syntax_hints, user_files
from ratchet.setup import wiring
from ratchet.setup.change import SetupChange

_STRING_OR_COMMENT = re.compile(r'("(?:[^"\\]|\\.)*")|//[^\n]*|/\*.*?\*/', re.DOTALL)


def plan_hooks(path: Path, wanted: wiring.Hooks) -> list[SetupChange]:
    """Plan the changes that make `wanted` Ratchet's only entries in a file. It may be empty."""
    settings = read(path)
    present = settings.get("hooks", {})
    merged = _merge(present, wanted)
    if merged == present:
        return []
    settings["hooks"] = merged
    if not merged:
        del settings["hooks"]
    data = encode(path, settings)
    if wanted:
        return plan_replacement(path, data, "write", "ratchet's hooks in")
    return plan_replacement(path, data, "remove", "ratchet's hooks from")


def encode(path: Path, settings: dict[str, Any]) -> bytes:
    """Return the settings as the file's new content."""
    source = source_of(path)
    if _without_comments(source) != source:
        refuse(path, "holds comments, which rewriting it would lose")
    original = _backup_holding(path, settings)
    if original:
        return original
    content = json.dumps(settings, indent=2, ensure_ascii=False) + "\n"
    return content.encode(errors="backslashreplace")  # A lone surrogate goes back to its escape.


def _backup_holding(path: Path, settings: dict[str, Any]) -> bytes:
    """Return the newest backup with just these settings, so that a removal restores the layout."""
    backups = path.parent.glob(f"{path.name}.ratchet-backup-*")
    for backup in sorted(backups, key=lambda found: (len(found.name), found.name), reverse=True):
        with suppress(RatchetError, OSError):
            if _comparable(read(backup)) == _comparable(settings):
                return backup.read_bytes()
    return b""


def _comparable(settings: dict[str, Any]) -> str:
    """Return the settings as text to compare. An event with no hooks counts as absent."""
    hooks = {event: groups for event, groups in table(settings, "hooks").items() if groups}
    return json.dumps(settings | {"hooks": hooks}, sort_keys=True)


def plan_replacement(
    path: Path, data: bytes, verb: Literal["write", "remove"], what: str
) -> list[SetupChange]:
    """Plan a backup of a settings file, and then the writing of its new content."""
    user_files.require_writable(path)
    changes = [SetupChange(verb, f"{what} {path}", lambda: user_files.replace(path, data))]
    if path.exists():
        backup = user_files.backup_name(path)
        changes.insert(
            0,
            SetupChange("save", f"a backup as {backup}", lambda: user_files.back_up(path, backup)),
        )
    return changes


def our_hooks(settings: dict[str, Any]) -> wiring.Hooks:
    """Return Ratchet's own entries, in one group for each event that has any."""
    found = {
        event: [entry for group in groups for entry in our_entries(group)]
        for event, groups in settings.get("hooks", {}).items()
    }
    return {event: [{"hooks": ours}] for event, ours in found.items() if ours}


def read(path: Path) -> dict[str, Any]:
    source = _without_comments(source_of(path)).strip() or "{}"
    try:
        settings = json.loads(source)
    except (ValueError, RecursionError) as error:
        refuse(path, f"is not valid JSON ({error})", syntax_hints.advice(source, json.loads))
    if not isinstance(settings, dict):
        refuse(path, "does not hold a JSON object")
    hooks = settings.get("hooks", {})
    if not isinstance(hooks, dict) or not all(isinstance(v, list) for v in hooks.values()):
        refuse(path, 'has a "hooks" that is not an object of lists')
    return settings


def table(settings: dict[str, Any], key: str) -> dict[str, Any]:
    """Return a table of a host's settings; an empty one if the key holds something else."""
    value = settings.get(key)
    return value if isinstance(value, dict) else {}


def opens_state_folder(writable: list[str]) -> bool:
    """Return whether the state folder is inside one of a sandbox's writable folders."""
    state = Path(home.path()).resolve()
    return any(state.is_relative_to(os.path.realpath(os.path.expanduser(at))) for at in writable)


def source_of(path: Path) -> str:
    """Return a settings file's text, which is empty if there is no such file."""
    if not path.exists():
        return ""
    if not path.is_file():
        refuse(path, "is not a regular file")
    return inputs.as_text(path.read_bytes(), str(path))


def _without_comments(source: str) -> str:
    """Remove the comments from JSON. Gemini CLI allows them in its settings."""
    return _STRING_OR_COMMENT.sub(r"\1", source)


def refuse(path: Path, problem: str, advice: str = "Fix the file.") -> NoReturn:
    raise RatchetError(f"{path} {problem}, so nothing was changed. {advice} Then try again.")


def _merge(present: wiring.Hooks, wanted: wiring.Hooks) -> wiring.Hooks:
    merged = {}
    for event in present | wanted:
        groups = present.get(event, [])
        ours = wanted.get(event, [])
        if [group for group in groups if our_entries(group)] == ours:
            merged[event] = groups
            continue
        changed = _without_ours(groups) + ours
        if changed:
            merged[event] = changed
    return merged


def _without_ours(groups: list[Any]) -> list[Any]:
    kept = []
    for group in groups:
        ours = our_entries(group)
        if not ours:
            kept.append(group)
            continue
        theirs = [entry for entry in group["hooks"] if entry not in ours]
        if theirs:
            kept.append(group | {"hooks": theirs})
    return kept


def our_entries(group: object) -> list[object]:
    if not isinstance(group, dict):
        return []
    entries = group.get("hooks")
    if not isinstance(entries, list):
        return []
    return [entry for entry in entries if wiring.MARK in json.dumps(entry)]

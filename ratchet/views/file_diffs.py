"""How two trees differ, as files, hunks and numbered lines that are safe to show."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from ratchet.files import text
from ratchet.guard import secret_names
from ratchet.guard.redact_output import secret_values
from ratchet.vcs import patches
from ratchet.vcs.checkout import Checkout

MAX_BYTES = 1024 * 1024
_STATUSES = {"A": "added", "D": "deleted", "R": "renamed"}
_KINDS = {b"+": "added", b"-": "removed"}
_MODES = {"100644": "file", "100755": "executable", "120000": "link", "160000": "submodule"}
_HUNK = re.compile(rb"@@ -(\d+)(?:,\d+)? \+(\d+)")
_PRIVATE_KEY = re.compile(rb"PRIVATE KEY-----(?:\s|\\n)+[A-Za-z0-9+/]{40}")
_ASSIGNMENT = re.compile(r"""^[ \t]*(?:export +)?(\w+) *= *["']?([^\s"']+)""", re.MULTILINE)
_MASK = "[hidden]"


class DiffLine(NamedTuple):
    kind: str
    """`context`, `added` or `removed`."""
    old: int | None
    new: int | None
    text: str
    """Without its line end, and with control characters spelt out."""
    no_newline: bool = False


class Hunk(NamedTuple):
    header: str
    lines: list[DiffLine]


@dataclass
class FileDiff:
    """One changed file. If it has no hunks, or more changed than its lines, `note` says so."""

    status: str
    """`added`, `deleted`, `modified` or `renamed`."""
    path: str
    old_path: str
    old_blob: str
    new_blob: str
    added: int = 0
    removed: int = 0
    binary: bool = False
    too_large: bool = False
    secret: bool = False
    note: str = ""
    hunks: list[Hunk] = field(default_factory=list)

    def as_json(self, *, with_hunks: bool = True) -> dict[str, object]:
        data = dict(vars(self))
        del data["hunks"]
        if with_hunks:
            data["hunks"] = [
                {"header": hunk.header, "lines": [line._asdict() for line in hunk.lines]}
                for hunk in self.hunks
            ]
        return data


def describe(checkout: Checkout, entries: Sequence[patches.ChangedFile]) -> list[FileDiff]:
    """Return the changed files with their hunks. A file of secrets has only its counts."""
    if not entries:
        return []
    ids = {blob for entry in entries for blob in (entry.old_blob, entry.new_blob) if blob}
    blobs = patches.read_blobs(checkout, ids, MAX_BYTES) | {"": b""}
    env_files = _env_files(checkout)
    # A copy of a file of secrets is one too, whatever its name.
    secret_contents = set(env_files)
    for entry in filter(_is_named_as_secret, entries):
        secret_contents.update(blobs.get(blob, b"") for blob in (entry.old_blob, entry.new_blob))
    secret_contents.discard(b"")

    files = [_outline(entry, blobs, secret_contents) for entry in entries]
    compared = [
        file
        for file in files
        if not file.binary and file.old_blob in blobs and file.new_blob in blobs
    ]
    pairs = [(file.old_blob, file.new_blob) for file in compared]
    secrets = _secrets_in(env_files)
    for file, patch in zip(compared, patches.hunks_between(checkout, pairs), strict=True):
        file.added = sum(line.startswith(b"+") for line in patch)
        file.removed = sum(line.startswith(b"-") for line in patch)
        if not file.secret:
            encodings = _encoding(blobs[file.old_blob]), _encoding(blobs[file.new_blob])
            file.hunks = _hunks(patch, *encodings, secrets)
    return files


def _outline(
    entry: patches.ChangedFile, blobs: dict[str, bytes], secret_contents: set[bytes]
) -> FileDiff:
    """Return all that can be said of a file without comparing its lines."""
    status = _STATUSES.get(entry.letter, "modified")
    path = text.one_line(entry.path)
    old_path = text.one_line(entry.old_path)
    file = FileDiff(status, path, old_path, entry.old_blob, entry.new_blob)
    old = blobs.get(entry.old_blob)
    new = blobs.get(entry.new_blob)
    notes = [_mode_note(entry)]
    if patches.SUBMODULE_MODE in (entry.old_mode, entry.new_mode):
        notes.append(f"{entry.old_blob[:12] or 'nothing'} to {entry.new_blob[:12] or 'nothing'}")
    elif old is None or new is None:
        file.too_large = True
        notes.append("too large to show")
    elif b"\0" in old or b"\0" in new:
        file.binary = True
        notes.append("binary")
    elif _is_named_as_secret(entry) or {old, new} & secret_contents or _has_key(old + new):
        file.secret = True
        notes.append("holds secrets, so it is not shown")
    elif old and new and old.count(b"\r\n") != new.count(b"\r\n") and not _is_crlf(old, new):
        notes.append("line ends changed")
    file.note = ", ".join(filter(None, notes))
    return file


def _is_crlf(*contents: bytes) -> bool:
    return all(data.count(b"\r\n") == data.count(b"\n") for data in contents)


def _has_key(data: bytes) -> bool:
    return _PRIVATE_KEY.search(data) is not None


def _is_named_as_secret(entry: patches.ChangedFile) -> bool:
    return any(map(secret_names.holds_secrets, {entry.path, entry.old_path}))


def _mode_note(entry: patches.ChangedFile) -> str:
    kinds = [_MODES.get(mode, mode) for mode in (entry.old_mode, entry.new_mode) if mode]
    if kinds[0] != kinds[-1]:
        return " to ".join(kinds)
    if kinds[0] in ("link", "submodule"):
        return kinds[0]
    return ""


def _env_files(checkout: Checkout) -> list[bytes]:
    """Return the content of the `.env` files at the top of a checkout, which git often ignores."""
    found = []
    for folder in {checkout.root, checkout.main}:
        for path in Path(folder).glob(".env*"):
            with suppress(OSError):
                is_small = path.is_file() and path.stat().st_size <= MAX_BYTES
                if is_small and secret_names.holds_secrets(path.name):
                    found.append(path.read_bytes())
    return found


def _secrets_in(env_files: list[bytes]) -> list[str]:
    """Return the secret values of `.env` files, to be hidden where they were pasted into code."""
    found = []
    for data in env_files:
        found += secret_values(dict(_ASSIGNMENT.findall(text.decode(data))))
    return sorted(found, key=len, reverse=True)


def _encoding(data: bytes) -> str:
    if text.is_utf8(data):
        return "utf-8"
    return text.encoding_of(data)


def _hunks(
    patch: list[bytes], old_encoding: str, new_encoding: str, secrets: list[str]
) -> list[Hunk]:
    hunks: list[Hunk] = []
    old = new = 0
    for raw in patch:
        start = _HUNK.match(raw)
        if start:
            old = int(start[1])
            new = int(start[2])
            hunks.append(Hunk(_shown(raw, old_encoding, secrets, is_cut=True), []))
            continue
        lines = hunks[-1].lines
        kind = _KINDS.get(raw[:1], "context")
        if raw.startswith(b"\\"):
            lines[-1] = lines[-1]._replace(no_newline=True)
        elif kind == "removed":
            lines.append(DiffLine(kind, old, None, _shown(raw[1:], old_encoding, secrets)))
            old += 1
        elif kind == "added":
            lines.append(DiffLine(kind, None, new, _shown(raw[1:], new_encoding, secrets)))
            new += 1
        else:
            lines.append(DiffLine(kind, old, new, _shown(raw[1:], new_encoding, secrets)))
            old += 1
            new += 1
    return hunks


def _shown(raw: bytes, encoding: str, secrets: list[str], *, is_cut: bool = False) -> str:
    if is_cut and secrets:
        # Git cuts the line that it quotes in a hunk's header, perhaps in the middle of a secret.
        raw = raw[: raw.index(b" @@") + 3]
    line = raw.removesuffix(b"\r").decode(encoding, "replace")
    for secret in secrets:
        line = line.replace(secret, _MASK)
    return text.printable(line)

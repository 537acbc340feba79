"""Which transcripts a report is about, of either host, on disk or only in the log.

A transcript's name is `HOST/PROJECT/SESSION…`, so it can be chosen after its file has gone.
"""

import base64
import os
from collections.abc import Collection
from typing import NamedTuple

from ratchet.hosts import transcripts
from ratchet.usage import rollouts, scan
from ratchet.usage.responses import Bookmark, TranscriptScan

_CLAUDE = "claude"
_CODEX = "codex"
_ID_BYTES = 6


class Selection:
    """The transcripts of `sessions` and of any that started under `roots`. None is every root."""

    def __init__(self, roots: list[str] | None, sessions: Collection[str], since: float) -> None:
        self.since = since
        self._roots = roots
        self._sessions = sessions
        self._prefixes = transcripts.folder_prefixes(roots)

    def includes(self, name: str) -> bool:
        project, _, rest = name.partition("/")[2].partition("/")
        return project.startswith(self._prefixes) or _first_part(rest) in self._sessions

    def on_disk(self) -> dict[str, str]:
        """Return the path of each that was written to since `since`, by its name."""
        found = {}
        projects = transcripts.projects_folder()
        for path in transcripts.files(self._roots, self.since, self._sessions):
            inside = path.removeprefix(projects).lstrip(os.sep).replace(os.sep, "/")
            found[_as_text(f"{_CLAUDE}/{inside}")] = path
        for path, head in rollouts.files(os.environ, self.since):
            project = transcripts.folder_name(head.cwd)
            name = _as_text(f"{_CODEX}/{project}/{head.session}/{os.path.basename(path)}")
            if self.includes(name):
                found[name] = path
        return found


class Unread(NamedTuple):
    """The part of a transcript that the log does not have."""

    name: str
    path: str
    bookmark: Bookmark | None
    size: int


def unread(name: str, path: str, last: TranscriptScan | None) -> Unread | None:
    """Return what a file has gained since its last scan, or None if it is as it was."""
    try:
        status = os.stat(path)
    except OSError:
        return None
    if last is None or last.bookmark is None:
        return Unread(name, path, None, status.st_size)
    if (status.st_size, status.st_mtime) == (last.size, last.modified):
        return None
    return Unread(name, path, last.bookmark, abs(status.st_size - last.bookmark.offset))


def read(part: Unread) -> TranscriptScan:
    """Scan a part of a transcript. Its responses get the short ids that the log keeps."""
    import hashlib  # A report that finds nothing new is spared the import.

    read_on = scan.scan
    if _is_codex(part.name):
        read_on = rollouts.scan
    found = read_on(part.path, part.bookmark)
    for _, responses in found.threads:
        for response in responses:
            digest = hashlib.blake2s(response.id.encode(), digest_size=_ID_BYTES).digest()
            response.id = base64.b64encode(digest).decode()
    return found


def host_of(name: str) -> str:
    """Return what people call the host that wrote a transcript."""
    return "Codex" if _is_codex(name) else "Claude Code"


def session_of(name: str) -> str:
    """Return the host's id for the session that a transcript belongs to."""
    return _first_part(name.split("/", 2)[-1])


def _is_codex(name: str) -> bool:
    return name.startswith(f"{_CODEX}/")


def _first_part(path: str) -> str:
    return path.partition("/")[0].removesuffix(".jsonl")


def _as_text(name: str) -> str:
    """Escape the bytes in a file's name that are not text, which SQLite would refuse."""
    return name.encode(errors="backslashreplace").decode()

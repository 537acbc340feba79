"""The flags that changed files raise: reading both sides of a change, and caching the result."""

import hashlib
import json
import os
from collections.abc import Sequence
from contextlib import suppress

from ratchet import __version__, home
from ratchet.board.flags import model
from ratchet.board.flags.model import FileEdit, Flag
from ratchet.project import kinds
from ratchet.vcs import blobs, content, git, objects
from ratchet.vcs.checkout import Checkout
from ratchet.vcs.staging import LARGE_BYTES


def flags(
    checkout: Checkout, base: str, head: str | None = None, *, proofs: Sequence[str] = ()
) -> list[Flag]:
    """Return the flags of the change from `base` to the commit `head`, or to the working tree."""
    if head:
        paths = content.changed_files(checkout, base, head)
    else:
        paths = content.changed_since(checkout, base) or []
    if not paths:
        return []
    after = _stored(checkout, head, paths) if head else _on_disk(checkout, paths)
    name = _cache_name(base, paths, after, proofs)
    with suppress(ValueError):  # It is not cached yet.
        return [model.from_record(flag) for flag in json.loads(home.read("cache", "flags", name))]

    from ratchet.board.flags import judge

    before = _stored(checkout, base, paths)
    edits = [FileEdit(path, before.get(path), after.get(path)) for path in paths]
    found = judge.flags(
        edits,
        checks=judge.check_commands(checkout),
        proofs=proofs,
        read_base=lambda path: _stored(checkout, base, [path]).get(path),
    )
    with suppress(OSError):  # A read works in a sandbox too.
        data = json.dumps([flag.as_record() for flag in found])
        home.write("cache", "flags", name, data=data.encode())
    return found


def _stored(checkout: Checkout, tree: str, paths: Sequence[str]) -> dict[str, bytes]:
    readable = [path for path in paths if "\n" not in path]
    return blobs.read_files(checkout.root, tree, readable, env=objects.env_read_only(checkout))


def _on_disk(checkout: Checkout, paths: Sequence[str]) -> dict[str, bytes]:
    """Read files as git would store them. For a large one that is not code, give its size."""
    files = {}
    # A file that git no longer tracks is missing from the change, even if it is still on disk.
    ignored = git.ignored_among(checkout.root, paths)
    for path in paths:
        if path in ignored:
            continue
        full = os.path.join(checkout.root, path)
        if os.path.islink(full):
            files[path] = os.fsencode(os.readlink(full))
        elif not os.path.isfile(full) or not os.access(full, os.R_OK):
            continue
        elif os.path.getsize(full) > LARGE_BYTES and not kinds.is_source(path):
            files[path] = f"{os.path.getsize(full)} bytes".encode()
        else:
            with open(full, "rb") as file:
                files[path] = file.read()
    return files


def _cache_name(
    base: str, paths: Sequence[str], after: dict[str, bytes], proofs: Sequence[str]
) -> str:
    digests = {path: hashlib.sha256(data).hexdigest() for path, data in after.items()}
    key = json.dumps([__version__, base, paths, digests, proofs])
    return hashlib.sha256(key.encode()).hexdigest()[:32]

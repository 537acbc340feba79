"""Git's account of how two trees differ: which files, their bytes, and their patches."""

import io
import os
import tempfile
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ratchet.vcs import content, git, objects
from ratchet.vcs.checkout import Checkout

SUBMODULE_MODE = "160000"
_LISTING = ("diff-tree", "-r", "-z", "--raw", "--no-abbrev", "--ignore-submodules=none")
_PATCH = ("diff-tree", "--patch", "--text", "--no-renames", "--no-ext-diff", "--no-textconv")


class ChangedFile(NamedTuple):
    """A file that differs. The blob and mode of a side on which it is missing are empty."""

    letter: str
    old_path: str
    path: str
    old_mode: str
    new_mode: str
    old_blob: str
    new_blob: str


def entries(checkout: Checkout, old: str, new: str) -> list[ChangedFile] | None:
    """Return the files that differ between two trees; None if git no longer has one of them."""
    listing = content.ask(checkout, *_LISTING, "--find-renames", old, new)
    if not listing.ok:  # Finding renames reads the files, and a large one's bytes are not kept.
        listing = content.ask(checkout, *_LISTING, "--no-renames", old, new)
    if not listing.ok:
        return None
    fields = iter(listing.stdout.split(b"\0")[:-1])
    found = []
    for header in fields:
        *sides, status = header.decode().removeprefix(":").split()
        old_path = path = os.fsdecode(next(fields))
        if status.startswith("R"):
            path = os.fsdecode(next(fields))
        # Git writes a missing side as zeros.
        present = [_blank_if_zeros(side) for side in sides]
        found.append(ChangedFile(status[0], old_path, path, *present))
    return found


def _blank_if_zeros(field: str) -> str:
    return field if field.strip("0") else ""


def read_blobs(checkout: Checkout, ids: Iterable[str], max_bytes: int) -> dict[str, bytes]:
    """Return the bytes of each blob that git has, unless it is larger than `max_bytes`."""
    env = objects.env_read_only(checkout)
    listed = _ask(checkout, env, ("cat-file", "--batch-check"), "\n".join(ids))
    rows = [line.split() for line in listed.decode().splitlines()]
    small = [row[0] for row in rows if row[1] == "blob" and int(row[2]) <= max_bytes]
    stream = io.BytesIO(_ask(checkout, env, ("cat-file", "--batch"), "\n".join(small)))
    blobs = {}
    for blob in small:
        size = int(stream.readline().split()[-1])
        blobs[blob] = stream.read(size)
        stream.readline()
    return blobs


def hunks_between(checkout: Checkout, pairs: Sequence[tuple[str, str]]) -> list[list[bytes]]:
    """Return the lines of the hunks for each pair of an old and a new blob.

    The blobs are compared under numbers in place of names. So no name has to be unquoted, and
    no `.gitattributes` in the change can hide a file's lines.
    """
    if not pairs:
        return []
    with tempfile.TemporaryDirectory() as scratch:
        env = objects.env_discarding(checkout, scratch)
        trees = []
        for side in zip(*pairs, strict=True):
            rows = [f"100644 blob {blob}\t{n}\n" for n, blob in enumerate(side) if blob]
            trees.append(_ask(checkout, env, ("mktree",), "".join(rows)).decode().strip())
        patch = _ask(checkout, env, (*_PATCH, *trees), "")
    found: list[list[bytes]] = [[] for _ in pairs]
    lines: list[bytes] = []
    for line in patch.split(b"\n")[:-1]:
        if line.startswith(b"diff --git "):
            lines = found[int(line.rpartition(b"/")[2])]
        elif lines or line.startswith(b"@@ "):
            lines.append(line)
    return found


def _ask(checkout: Checkout, env: dict[str, str], args: Sequence[str], request: str) -> bytes:
    result = git.run(checkout.root, "--no-replace-objects", *args, env=env, stdin=request.encode())
    return result.checked().stdout

"""The bytes of saved files, as blobs in a bare git repo that shares nothing with the user's.

Blobs are written here and not by git, so no filter or setting can change them, and an ordinary
save starts no process. Git reads them back, and packs them with deltas.
"""

import hashlib
import os
import zlib

from ratchet.errors import RatchetError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import BinaryIO

    from ratchet.process import Result

# A save writes this many blobs as files of their own, and the rest as one pack.
_MAX_LOOSE = 100
# A larger blob is never packed: pruning then frees it at once, and need not copy it to keep it.
MAX_PACKED_BYTES = 1024 * 1024
_PACKED_BLOB = 3
_BATCH_BYTES = 32 * 1024 * 1024
# A blob is held in memory whole, so this is the limit whatever the config says.
MAX_BLOB_BYTES = 250 * 1024 * 1024
_TIMEOUT_SECONDS = 1800


class OverLimit(RatchetError):
    """One save would be larger than all the stores together may be."""


def create(folder: str) -> None:
    """Make a folder a bare git repo."""
    for name in ("objects", "objects/pack", "refs"):
        os.makedirs(os.path.join(folder, name), mode=0o700, exist_ok=True)
    with open(os.path.join(folder, "HEAD"), "w") as file:
        file.write("ref: refs/heads/main\n")


def git(folder: str, *args: str, stdin: bytes = b"") -> "Result":
    """Run git on a repo of ours, with none of the user's settings or variables."""
    from ratchet import process

    env = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    env |= {"GIT_CONFIG_NOSYSTEM": "1", "GIT_CONFIG_GLOBAL": os.devnull, "GIT_DIR": folder}
    return process.run(
        ["git", *args],
        cwd=folder,
        env=env,
        stdin=stdin,
        timeout=_TIMEOUT_SECONDS,
        keep_bytes=MAX_BLOB_BYTES + 2 * _BATCH_BYTES,
    )


def id_of(data: bytes) -> str:
    digest = hashlib.sha1(b"blob %d\0" % len(data), usedforsecurity=False)
    digest.update(data)
    return digest.hexdigest()


def pack_sizes(folder: str) -> dict[str, int]:
    """Return the size of each pack and pack index, by its name."""
    with os.scandir(os.path.join(folder, "objects", "pack")) as entries:
        packs = [entry for entry in entries if entry.name.startswith("pack-")]
    return {entry.name: entry.stat().st_size for entry in packs}


def sizes(folder: str, ids: "Iterable[str]") -> dict[str, int]:
    """Return the size of each of these blobs that the store has."""
    result = git(folder, "cat-file", "--batch-check", "--buffer", stdin="\n".join(ids).encode())
    rows = [line.split() for line in result.text.splitlines()]
    return {row[0]: int(row[2]) for row in rows if row[1:2] == ["blob"]}


def read(folder: str, ids: "Iterable[str]") -> "Iterator[tuple[str, bytes]]":
    """Yield each blob with its id. One that is missing or damaged is left out."""
    batch: list[str] = []
    total = 0
    for blob_id, size in sizes(folder, ids).items():
        batch.append(blob_id)
        total += size
        if total > _BATCH_BYTES:
            yield from _read_batch(folder, batch)
            batch = []
            total = 0
    yield from _read_batch(folder, batch)


def _read_batch(folder: str, ids: list[str]) -> "Iterator[tuple[str, bytes]]":
    import io

    while ids:
        result = git(folder, "cat-file", "--batch", stdin="\n".join(ids).encode())
        stream = io.BytesIO(result.stdout)
        done = 0
        for blob_id in ids:
            done += 1
            header = stream.readline().split()
            if len(header) != 3:
                break
            data = stream.read(int(header[2]) + 1)[:-1]
            if id_of(data) != blob_id:
                break
            yield blob_id, data
        # Git stops at a damaged blob, so those after it are asked for again.
        ids = ids[done:]


class Writer:
    """Adds blobs to a store. They can be read once `finish` has returned."""

    def __init__(self, folder: str, max_bytes: float) -> None:
        self.written = 0
        self._folder = folder
        self._max_bytes = max_bytes
        self._ids: set[str] = set()
        self._packed = 0
        self._aside = os.path.join(folder, "objects", "incoming")
        self._pack: BinaryIO | None = None

    def add(self, blob_id: str, data: bytes) -> None:
        """Write a blob even if the store has it, since that copy may be about to be pruned."""
        if blob_id in self._ids:
            return
        self._ids.add(blob_id)
        if len(self._ids) <= _MAX_LOOSE or len(data) > MAX_PACKED_BYTES:
            self._add_loose(blob_id, data)
        else:
            self._add_packed(data)
        if self.written > self._max_bytes:
            raise OverLimit(
                "The files to save are larger than undo.max_total_mb. Raise it in ratchet.toml."
            )

    def finish(self) -> None:
        """Complete and index the pack, if one was begun, and move it to where git will find it."""
        if self._pack is None:
            return
        self._pack.seek(8)
        self._pack.write(self._packed.to_bytes(4))
        self._pack.seek(0)
        digest = hashlib.sha1(usedforsecurity=False)
        for block in iter(self._read_block, b""):
            digest.update(block)
        self._pack.write(digest.digest())
        self._pack.close()
        git(self._folder, "index-pack", "-o", self._aside + ".idx", self._aside + ".pack").checked()
        name = os.path.join(self._folder, "objects", "pack", f"pack-{digest.hexdigest()}")
        os.replace(self._aside + ".pack", name + ".pack")
        os.replace(self._aside + ".idx", name + ".idx")

    def close(self) -> None:
        """Remove what an unfinished save has left, this one or one that was killed."""
        for ending in ("", ".pack", ".idx", ".rev"):
            if os.path.exists(self._aside + ending):
                os.unlink(self._aside + ending)
        if self._pack is not None:
            self._pack.close()

    def _read_block(self) -> bytes:
        assert self._pack is not None
        return self._pack.read(1 << 20)

    def _add_loose(self, blob_id: str, data: bytes) -> None:
        folder = os.path.join(self._folder, "objects", blob_id[:2])
        os.makedirs(folder, mode=0o700, exist_ok=True)
        with open(self._aside, "wb") as file:
            self.written += file.write(zlib.compress(b"blob %d\0" % len(data) + data, 1))
        os.replace(self._aside, os.path.join(folder, blob_id[2:]))

    def _add_packed(self, data: bytes) -> None:
        if self._pack is None:
            self._pack = open(self._aside + ".pack", "w+b")  # noqa: SIM115 (`close` closes it)
            self._pack.write(b"PACK" + (2).to_bytes(4) + bytes(4))
        # An entry starts with its type and size: four bits of the size, then seven in each byte.
        header = bytearray([_PACKED_BLOB << 4 | len(data) & 0x0F])
        size = len(data) >> 4
        while size:
            header[-1] |= 0x80
            header.append(size & 0x7F)
            size >>= 7
        self._packed += 1
        self.written += self._pack.write(header + zlib.compress(data, 1))

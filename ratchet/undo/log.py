"""A tree's two files: the log of its checkpoints, and the index of its latest state.

An earlier state is the index with the later checkpoints' changes taken back, so old checkpoints
can be dropped without touching the rest. A save writes blobs, then the log, then the index. If it
is killed after the log, the next one brings the index up to date from it.
"""

import marshal
import os
import zlib

from ratchet import fast_startup, home
from ratchet.undo import model, objects
from ratchet.undo.model import Checkpoint, Damaged

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Protocol

    class _BlobStore(Protocol):
        folder: str

    class LogOwner(Protocol):
        """What this module needs of a tree: where its two files and its blobs are."""

        folder: str

        @property
        def parts(self) -> tuple[str, ...]: ...

        @property
        def store(self) -> _BlobStore: ...


_MARSHAL_VERSION = 4


class Index:
    """The state of every path at the latest checkpoint."""

    def __init__(self) -> None:
        self.states: dict[str, str] = {}
        # A file whose stamp is unchanged need not be read. A negative one is too recent to trust.
        self.stamps: dict[str, int] = {}
        self.last_id = 0
        self.log_size = 0
        self.packs: dict[str, int] = {}

    def apply(self, checkpoint: Checkpoint) -> None:
        for path, (_, after) in checkpoint.changes.items():
            self.stamps.pop(path, None)
            if after == model.ABSENT:
                self.states.pop(path, None)
            else:
                self.states[path] = after
        self.last_id = checkpoint.id

    def blob_ids(self) -> set[str]:
        return set(map(model.object_of, self.states.values())) - {""}


def stamp_of(status: os.stat_result) -> int:
    """Return a number that changes whenever a file's bytes or mode may have changed."""
    facts = (status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_mode)
    return abs(hash(facts))


def read(tree: "LogOwner") -> list[Checkpoint]:
    """Return the checkpoints, oldest first. A last line that was cut short is ignored."""
    checkpoints = []
    for line in _bytes(tree, "log").split(b"\n")[:-1]:
        checkpoints.append(Checkpoint(fast_startup.loads(_verified(line, "log").decode())))
    return checkpoints


def load_index(tree: "LogOwner") -> Index:
    """Return the index, with any checkpoints that a killed save left out of it."""
    index = Index()
    data = _bytes(tree, "index")
    if data:
        vars(index).update(marshal.loads(_verified(data, "index")))
    size = _log_size(tree)
    if size and not data:
        raise Damaged("its index is missing")
    if size != index.log_size:
        checkpoints = read(tree)
        if index.log_size and (not checkpoints or checkpoints[-1].id < index.last_id):
            raise Damaged("its log was cut short")
        for checkpoint in checkpoints:
            if checkpoint.id > index.last_id:
                index.apply(checkpoint)
        index.log_size = _bytes(tree, "log").rfind(b"\n") + 1
    return index


def require_blobs(tree: "LogOwner", index: Index) -> None:
    """Raise `Damaged` if a pack has gone and taken blobs with it. Usually this is one listing."""
    packs = objects.pack_sizes(tree.store.folder)
    has_blobs = packs or len(os.listdir(os.path.join(tree.store.folder, "objects"))) > 1
    if has_blobs and index.packs.items() <= packs.items():
        return
    needed = index.blob_ids()
    if needed and len(objects.sizes(tree.store.folder, needed)) < len(needed):
        raise Damaged("saved files are missing")


def append(tree: "LogOwner", index: Index, checkpoints: list[Checkpoint]) -> None:
    """Add checkpoints to the log, and store the index that they lead to."""
    if not index.log_size:
        write_index(tree, index)  # A log is never without an index.
    lines = b"".join(map(_line, checkpoints))
    with open(os.path.join(tree.folder, "log"), "ab") as file:
        file.truncate(index.log_size)
        file.write(lines)
    index.log_size += len(lines)
    write_index(tree, index)


def replace(tree: "LogOwner", checkpoints: list[Checkpoint]) -> None:
    """Keep only these checkpoints, which end with the latest."""
    index = load_index(tree)
    write_index(tree, index)
    path = os.path.join(tree.folder, "log")
    saved = os.path.getmtime(path)
    lines = b"".join(map(_line, checkpoints))
    home.write(*tree.parts, "log", data=lines)
    os.utime(path, (saved, saved))  # The time says when the tree was last in use.
    index.log_size = len(lines)
    write_index(tree, index)


def write_index(tree: "LogOwner", index: Index) -> None:
    index.packs = objects.pack_sizes(tree.store.folder)
    data = marshal.dumps(vars(index), _MARSHAL_VERSION)
    home.write(*tree.parts, "index", data=_checksum(data) + data)


def has_file_in(tree: "LogOwner", folder: str) -> bool:
    """Return whether a folder holds one of the very files that the tree last saved."""
    try:
        stamps = load_index(tree).stamps
    except Damaged:
        return False
    for path, stamp in stamps.items():
        full = os.path.join(folder, path)
        if os.path.lexists(full) and stamp_of(os.lstat(full)) == abs(stamp):
            return True
    return False


def _line(checkpoint: Checkpoint) -> bytes:
    data = fast_startup.dumps(checkpoint.record).encode()
    return _checksum(data) + data + b"\n"


def _checksum(data: bytes) -> bytes:
    return b"%08x " % zlib.crc32(data)


def _verified(stored: bytes, name: str) -> bytes:
    data = stored[9:]
    if stored[:9] != _checksum(data):
        raise Damaged(f"its {name} cannot be read")
    return data


def _bytes(tree: "LogOwner", name: str) -> bytes:
    try:
        with open(os.path.join(tree.folder, name), "rb", buffering=0) as file:
            return file.readall()
    except FileNotFoundError:
        return b""


def _log_size(tree: "LogOwner") -> int:
    try:
        return os.path.getsize(os.path.join(tree.folder, "log"))
    except FileNotFoundError:
        return 0

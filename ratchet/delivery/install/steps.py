"""Plans and applies an install's file changes, by comparing current, recorded and wanted files."""

import contextlib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from ratchet.delivery.install.manifest import GENERATED, SHARED, digest
from ratchet.delivery.install.places import FileSource, Obstructed
from ratchet.errors import RatchetError
from ratchet.files import blocks, user_files

EDITED = "edited"
DELETED = "deleted"
FOREIGN = "not written by ratchet"
_BLOCK = "delivery"


class InstallStep(NamedTuple):
    path: str
    data: bytes | None
    """The whole file afterwards. None if it goes."""
    digest: str | None = None
    """The hash of ratchet's part of the file afterwards. None if it has no such part."""
    objection: str | None = None
    """How the user has made the file their own."""


class InstallPlan(NamedTuple):
    steps: list[InstallStep]
    kept: dict[str, str]
    """What is left alone, and why."""
    hashes: dict[str, str]
    """The manifest's, once the steps are taken."""

    def take(self, step: InstallStep) -> None:
        self.steps.append(step)
        record(self.hashes, step.path, step.digest)


def compare(
    place: FileSource, wanted: Mapping[str, str], recorded: Mapping[str, str]
) -> tuple[InstallPlan, list[InstallStep]]:
    """Return a plan of the safe steps, and the further steps that would undo a user's work."""
    plan = InstallPlan([], {}, dict(recorded))
    disputed = []
    for path in sorted({*wanted, *recorded} - set(GENERATED)):
        text = wanted.get(path)
        new = None if text is None else digest(text.encode())
        try:
            data = place.read(path)
            held = _digest_in(path, data)
        except Obstructed as obstacle:
            plan.kept[obstacle.path] = obstacle.why
            continue
        except RatchetError as error:
            plan.kept[path] = str(error).rstrip(".")
            continue
        if held == new:
            record(plan.hashes, path, new)
        elif held == recorded.get(path):
            plan.take(InstallStep(path, _changed(path, data, text), new))
        else:
            if held is None:
                objection = DELETED
            elif path in recorded:
                objection = EDITED
            else:
                objection = FOREIGN
            disputed.append(InstallStep(path, _changed(path, data, text), new, objection))
    return plan, disputed


def held_in(place: FileSource, path: str) -> str | None:
    """Return the hash of ratchet's part of a file, or else why it cannot be read."""
    try:
        return _digest_in(path, place.read(path))
    except (Obstructed, RatchetError) as error:
        return str(error)


def require_writable(root: Path, steps: Sequence[InstallStep]) -> None:
    for step in steps:
        user_files.require_writable(root / step.path)


def carry_out(root: Path, steps: Sequence[InstallStep]) -> None:
    for step in steps:
        if step.data is not None:
            user_files.replace(root / step.path, step.data)
            continue
        (root / step.path).unlink()
        with contextlib.suppress(OSError):  # At the first folder that holds something else.
            for folder in Path(step.path).parents[:-1]:
                (root / folder).rmdir()


def record(hashes: dict[str, str], path: str, held: str | None) -> None:
    if held:
        hashes[path] = held
    else:
        hashes.pop(path, None)


def _digest_in(path: str, data: bytes | None) -> str | None:
    if data is None:
        return None
    if path not in SHARED:
        return digest(data)
    block = blocks.read_block(data, Path(path), _BLOCK)
    if block is None:
        return None
    return digest(block.encode())


def _changed(path: str, data: bytes | None, text: str | None) -> bytes | None:
    if path not in SHARED:
        return None if text is None else text.encode()
    if text is None:
        return blocks.without_block(data or b"", Path(path), _BLOCK) or None
    return blocks.with_block(data or b"", Path(path), _BLOCK, text)

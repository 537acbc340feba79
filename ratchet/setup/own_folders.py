"""Folders of skills in a host's config, which an install writes and replaces whole."""

import os
import shutil
from pathlib import Path

from ratchet.errors import RatchetError
from ratchet.files import user_files
from ratchet.setup import skills, wiring
from ratchet.setup.change import SetupChange

# Marks a folder as ours, and tells hooks/stand-down.sh which launcher the settings run.
_RECEIPT = ".launcher"


def plan_fill(folder: Path, files: dict[str, bytes], what: str) -> list[SetupChange]:
    if _is_someone_elses(folder):
        raise RatchetError(f"{folder} is not ratchet's. Move it away and run the command again.")
    files = {_RECEIPT: os.fsencode(wiring.launcher()) + b"\n", **files}
    if read(folder, "**/*") == files:
        return []
    return [SetupChange("write", f"{what} in {folder}", lambda: _fill(folder, files))]


def plan_removal(folder: Path) -> list[SetupChange]:
    if not is_ours(folder):
        return []
    return [SetupChange("remove", str(folder), lambda: shutil.rmtree(folder))]


def plan_skills(parent: Path) -> list[SetupChange]:
    """Plan a folder for each skill, and the removal of those that only an older release had."""
    shipped = skills.outside_plugin()
    return plan_skills_removal(parent, keep=tuple(shipped)) + plan_skill_folders(parent, shipped)


def plan_skill_folders(parent: Path, folders: dict[str, dict[str, bytes]]) -> list[SetupChange]:
    changes = []
    for name, files in folders.items():
        if _is_someone_elses(
            parent / name
        ):  # Names such as `build` are common, and theirs comes first.
            changes.append(
                SetupChange("skip", f"the skill {name}: {parent / name} is yours", lambda: None)
            )
        else:
            changes += plan_fill(parent / name, files, "the skill")
    return changes


def plan_skills_removal(parent: Path, keep: tuple[str, ...] = ()) -> list[SetupChange]:
    ours = (receipt.parent for receipt in _sorted(parent, _RECEIPT))
    # A link to a folder of ours, such as another host's, was made by the user.
    stale = (folder for folder in ours if folder.name not in keep and not folder.is_symlink())
    return [change for folder in stale for change in plan_removal(folder)]


def read(folder: Path, *patterns: str) -> dict[str, bytes]:
    found = (path for pattern in patterns for path in folder.glob(pattern) if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in found}


def is_ours(folder: Path) -> bool:
    return (folder / _RECEIPT).is_file()


def _is_someone_elses(folder: Path) -> bool:
    return os.path.lexists(folder) and not is_ours(folder)


def _sorted(parent: Path | str, name: str) -> list[Path]:
    return sorted(Path(parent).glob(f"*/{name}"))


def _fill(folder: Path, files: dict[str, bytes]) -> None:
    """Replace a folder's files. The receipt comes first, so an interrupted run can be repeated."""
    for name, data in files.items():
        user_files.replace(folder / name, data, executable=name.startswith("bin/"))
    for stale in read(folder, "**/*").keys() - files.keys():
        (folder / stale).unlink()

"""Where kept clicks go: the run's branch, the user's checkout, one patch file, or nowhere."""

import json
import os
from pathlib import Path

from ratchet.errors import RatchetError
from ratchet.files import marks, text, user_files
from ratchet.loops.base import Stop
from ratchet.loops.runs import Run, commit_of
from ratchet.loops.scratch import Workspace
from ratchet.loops.torque import logbook, progress
from ratchet.vcs import branches, git


class Destination:
    def __init__(self, run: Run, space: Workspace) -> None:
        self._run = run
        self._space = space
        self._kind: str = run.settings["destination"]
        self._branch = run.settings["branch"] or ""
        self._tip: str | None = None
        if self._kind == "checkout":
            self._tip = run.settings["base"]
        self.patch: str | None = None
        self.is_lost = False
        """The user has taken the branch over, so that it is no longer the run's to move."""

    def update(self) -> None:
        """Bring the state file, the clicks and the log up to the run's events. May raise Stop."""
        run = self._run
        write_state(self._space.source, run)
        if not run.kept:
            return
        last = commit_of(run.kept[-1])
        if self._kind == "patch":
            self._save_patch(last)
        elif self._kind == "checkout" and not run.stop_reason:
            self._move(last, last)  # The user's own branch gets the log only once, at the end.
        elif self._kind in ("branch", "checkout"):
            # The log is one commit on top, made anew each time: the clicks keep their hashes.
            self._move(commit_log(self._space, run, last), last)

    def _move(self, commit: str, last_click: str) -> None:
        if self.is_lost or commit == self._tip:
            return
        repo = self._space.repo
        is_checked_out = branches.checkout_of(repo, self._branch) is not None
        try:
            if self._kind == "branch" and is_checked_out:
                raise RatchetError(f"{self._branch} was checked out during the run.")
            branches.move(repo, self._branch, commit, expected=self._tip)
        except RatchetError as error:
            self.is_lost = True
            raise Stop(f"{error} The clicks are in {self._save_patch(last_click)}") from error
        self._tip = commit

    def _save_patch(self, commit: str) -> str:
        run = self._run
        patch = self._space.patch(run.settings["base"], commit)
        self.patch = run.save_result(f"{run.name}.patch", patch)
        return self.patch


def require_own_log(root: str, commit: str, name: str, *, on_disk: bool) -> None:
    """Refuse to put the log where the user has anything but an earlier log."""
    path = logbook.path_of(name)
    found: list[bytes] = []
    if git.run(root, "cat-file", "-e", f"{commit}:{path}").ok:
        found.append(git.run(root, "cat-file", "blob", f"{commit}:{path}").stdout)
    file = Path(root, path)
    if on_disk and os.path.lexists(file):  # Git overwrites an ignored file.
        data = file.read_bytes() if file.is_file() else b""
        found.append(data)
    if not all(marks.is_signed(text.decode(data), "torque") for data in found):
        raise RatchetError(
            f"{path} was not written by `ratchet torque`, whose log goes there. "
            "Rename it, commit, and run the command again."
        )


def commit_log(space: Workspace, run: Run, parent: str) -> str:
    log = {logbook.path_of(run.name): logbook.as_markdown(run).encode()}
    return space.commit_files(parent, log, f"Log the ratchet run on {run.name}")


def write_state(root: str, run: Run) -> None:
    path = Path(root, ".ratchet-state.json")
    if path.is_symlink():
        path.unlink()  # A cloned repo's link may point at any file of the user's.
    user_files.replace(path, json.dumps(progress.overview(run), indent=2).encode() + b"\n")

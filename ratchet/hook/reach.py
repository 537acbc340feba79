"""Works out what a tool call may change in each checkout, so that checkpoints can cover it."""

import os
import time

from ratchet.guard.call import SHELL_TOOLS, Call
from ratchet.shell import DELETE, MOVE, UNKNOWN, paths
from ratchet.undo import markers

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ratchet.shell import ProgramRun, Touch
    from ratchet.vcs.checkout import Checkout

# Of a program's arguments, this many are looked at for a path into another checkout.
_MAX_ARGUMENTS = 20
# A note that a file was saved is trusted for this long, since old checkpoints are pruned.
_TRUSTED_SECONDS = 3600


class Reach:
    """What a call may change in the checkout at `root`."""

    __slots__ = ("at_risk", "deletes", "files", "is_whole", "root", "since", "summary")

    def __init__(self, root: str, summary: str, since: float) -> None:
        self.root = root
        self.summary = summary
        # When the hook began to prepare for the call. All its checkouts share one wait.
        self.since = since
        # Whether it may change files that it does not name.
        self.is_whole = False
        self.deletes = False
        # The real paths that it names, and those of them that must be saved before it runs.
        self.files: list[str] = []
        self.at_risk: list[str] = []


def of_call(call: Call) -> list[Reach]:
    """Return a judged call's reach into each checkout. One that only reads has none."""
    folders = _working_folders(call)
    if not folders and not call.changes:
        return []
    summary = _summary(call)
    since = time.monotonic()
    reaches: dict[str, Reach] = {}

    def reach_into(holder: "Checkout") -> Reach:
        return reaches.setdefault(holder.root, Reach(holder.root, summary, since))

    for folder in folders:
        holder = _holder(call, folder)
        if holder:
            reach_into(holder).is_whole = True
    for touch in call.changes:
        holder = _holder(call, touch.path)
        if holder:
            reach = reach_into(holder)
            reach.is_whole |= call.tool in SHELL_TOOLS
            _add_touch(call, reach, holder, touch)
    for path in call.must_save:
        holder = _holder(call, path)
        if holder:
            reach_into(holder).at_risk.append(path)
    return list(reaches.values())


def _holder(call: Call, path: str) -> "Checkout | None":
    if UNKNOWN in path:
        path = paths.known_folder(path) or call.repo.root
    return call.checkout_of(path)


def _working_folders(call: Call) -> set[str]:
    """Return the real paths around which the call's programs may write unseen."""
    if call.tool.startswith("mcp__"):
        return {paths.real(call.cwd)}
    if not call.runs:
        return set()
    from ratchet.shell import read_only

    folders = set()
    for run in call.runs:
        if not read_only.only_reads([run]):
            folders.update(_folders_of(run))
    return set(map(paths.real, folders))


def _folders_of(run: "ProgramRun") -> list[str]:
    """Return where a program runs, and the paths that it is given, as by `make -C ../other`."""
    words = [word.rpartition("=")[2] for word in run.argv[1:_MAX_ARGUMENTS]]
    named = [word for word in words if ("/" in word or word == "..") and UNKNOWN not in word]
    return [run.cwd, *(paths.absolute(run.cwd, word) for word in named)]


def _add_touch(call: Call, reach: Reach, holder: "Checkout", touch: "Touch") -> None:
    path = touch.path
    removes = touch.verb in (DELETE, MOVE)
    if UNKNOWN in path:
        reach.deletes |= removes
        return
    exists = os.path.lexists(path)
    reach.deletes |= removes and exists
    if os.path.isdir(path) and (not removes or _is_generated(paths.relative(path, holder.root))):
        return
    reach.files.append(str(path))
    if not exists:
        return
    overwrites = touch.replaces or call.tool == "Write"
    if removes or not _is_saved(holder, path, by_name_only=overwrites):
        reach.at_risk.append(path)


def _is_generated(name: str) -> bool:
    """Return whether tools can make a folder again. Such a folder is not saved, even if named."""
    from ratchet.guard import places

    return places.is_cache(name) or places.is_build_output(name)


def _is_saved(holder: "Checkout", path: str, *, by_name_only: bool) -> bool:
    """Return whether a file has been saved since it last changed."""
    status = os.lstat(path)
    changed = max(status.st_ctime, status.st_mtime, time.time() - _TRUSTED_SECONDS)
    if markers.saved_at(path) > changed:
        return True
    if by_name_only or markers.saved_at(holder.root) <= changed:
        return False
    from ratchet.guard.tracking import Tracking

    # A save of the whole checkout leaves some ignored files out.
    return not Tracking(holder).ignores(paths.relative(path, holder.root))


def _summary(call: Call) -> str:
    if call.tool in SHELL_TOOLS:
        return call.field("command")
    names = [touch.path.removeprefix(call.repo.root + os.sep) for touch in call.changes]
    return " ".join([call.tool, *names])

"""Where a checkout stands in git. Every count names the ref that it is measured against."""

import os

from ratchet.evidence.ledger import Record
from ratchet.vcs import git
from ratchet.vcs.checkout import Checkout

_BASES = (
    "refs/heads/main",
    "refs/heads/master",
    "refs/remotes/origin/main",
    "refs/remotes/origin/master",
)


def status_refs(checkout: Checkout) -> Record:
    """Compare HEAD with its tracking branch, and with main and master here and on origin."""
    root = checkout.root
    branch = checkout.branch()
    own = f"refs/heads/{branch}"
    wanted = list(_BASES)
    if branch:
        # Asking for the usual tracking branch now saves a second git process.
        wanted += [own, f"refs/remotes/origin/{branch}"]
    found = git.refs(root, *wanted)
    head: str | None
    if own in found:
        head, upstream = found.pop(own)
    else:
        head = git.resolve(root, "HEAD")
        upstream = ""
    if upstream and upstream not in found:
        found |= git.refs(root, upstream)
    counts = {head: (0, 0)}  # By commit, so that git is asked once for refs that are equal.
    refs = []
    for name in dict.fromkeys([upstream, *_BASES]):
        if head and name in found:
            tip = found[name][0]
            if tip not in counts:
                counts[tip] = git.ahead_behind(root, head, tip)
            ahead, behind = counts[tip]
            row = {"ref": _short(name), "ahead": ahead, "behind": behind}
            refs.append(row | {"tracking": name == upstream})
    changed = git.uncommitted_files(root)
    return {
        "branch": branch,
        "head": head,
        "upstream": _short(upstream) or None,
        "dirty": bool(changed),
        "changed": len(changed),
        "refs": refs,
    }


def authority(checkout: Checkout, status: Record) -> str:
    """Return how far the work has gone: uncommitted, committed-local, pushed or released."""
    if status["dirty"] or not status["head"]:
        return "uncommitted"
    if git.has_ref(checkout.root, "refs/tags", f"--points-at={status['head']}"):
        return "released"
    is_pushed = git.has_ref(checkout.root, "refs/remotes", f"--contains={status['head']}")
    return "pushed" if is_pushed else "committed-local"


def snapshot(checkout: Checkout, folder: str) -> Record:
    """Return a folder's files, without those that git ignores, and its checkout's status."""
    listed = git.run(folder, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
    names = {n for n in git.names(listed.checked()) if os.path.lexists(os.path.join(folder, n))}
    files = []
    directories = dict[str, int]()
    for name in sorted(names):
        first, is_nested, _ = name.partition("/")
        if is_nested:
            directories[first] = directories.get(first, 0) + 1
        else:
            files.append(name)
    return {
        "path": os.path.realpath(folder),
        "fileCount": len(names),
        "files": files,
        "directories": [{"name": name, "files": number} for name, number in directories.items()],
        "git": status_refs(checkout),
    }


def headline(status: Record) -> str:
    at = f"at {status['head'][:8]}" if status["head"] else "with no commit"
    changes = f"{status['changed']:,} uncommitted" if status["dirty"] else "clean"
    return f"{status['branch'] or '(detached)'} {at}, {changes}"


def comparisons(status: Record) -> list[str]:
    lines = []
    for row in status["refs"]:
        name = row["ref"]
        if row["tracking"]:
            name += " (tracking)"
        lines.append(f"{name}: {row['ahead']} ahead, {row['behind']} behind")
    return lines


def _short(ref: str) -> str:
    return ref.removeprefix("refs/heads/").removeprefix("refs/remotes/")

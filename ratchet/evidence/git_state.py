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
    """HEAD against its tracking branch, main, master and their twins on origin."""
    root, branch = checkout.root, checkout.branch()
    own = f"refs/heads/{branch}"
    # The usual tracking branch is asked for at once, which spares a process.
    found = git.refs(root, *_BASES, *([own, f"refs/remotes/origin/{branch}"] if branch else []))
    head, upstream = found.pop(own) if own in found else (git.resolve(root, "HEAD"), "")
    if upstream and upstream not in found:
        found |= git.refs(root, upstream)
    counts = {head: (0, 0)}  # Refs on one commit share one question.
    refs = []
    for name in dict.fromkeys([upstream, *_BASES]):
        if head and name in found:
            tip = found[name][0]
            ahead, behind = counts[tip] = counts.get(tip) or git.ahead_behind(root, head, tip)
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
    """How far the work has gone, and so how hard it is to take back."""
    if status["dirty"] or not status["head"]:
        return "uncommitted"
    if git.has_ref(checkout.root, "refs/tags", f"--points-at={status['head']}"):
        return "released"
    is_pushed = git.has_ref(checkout.root, "refs/remotes", f"--contains={status['head']}")
    return "pushed" if is_pushed else "committed-local"


def snapshot(checkout: Checkout, folder: str) -> Record:
    """What a folder holds, less what git ignores, and where its checkout stands."""
    listed = git.run(folder, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
    names = {n for n in git.names(listed.checked()) if os.path.lexists(os.path.join(folder, n))}
    files, directories = [], dict[str, int]()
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
    return [
        f"{row['ref']}{' (tracking)' * row['tracking']}: "
        f"{row['ahead']} ahead, {row['behind']} behind"
        for row in status["refs"]
    ]


def _short(ref: str) -> str:
    return ref.removeprefix("refs/heads/").removeprefix("refs/remotes/")

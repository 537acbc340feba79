"""How often review flags are raised on real history.

python -m benchmarks.review_flags REPO [--commits N]     each of a git repo's last commits
python -m benchmarks.review_flags OLD NEWER [NEWEST ...]   each step between folders

A step that "only adds" takes no line out of any test file. Such a step should raise nothing.
"""

import argparse
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from ratchet.board.flags import judge, weakening
from ratchet.board.flags.model import FileEdit
from ratchet.vcs import blobs, git

_Files = dict[str, bytes]
_CHECKS = ("make test", "npm test", "scripts/check")


def _in_folder(folder: Path) -> _Files:
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def _in_commit(repo: str, commit: str) -> _Files:
    paths = git.names(git.run(repo, "ls-tree", "-r", "-z", "--name-only", commit).checked())
    return blobs.read_files(repo, commit, paths)


def _versions(paths: list[Path], commits: int) -> Iterator[tuple[str, _Files]]:
    if len(paths) > 1:
        for folder in paths:
            yield folder.name, _in_folder(folder)
        return
    repo = str(paths[0])
    listed = git.run(repo, "rev-list", "--first-parent", "--reverse", f"-{commits + 1}", "HEAD")
    for commit in listed.checked().text.split():
        yield commit[:7], _in_commit(repo, commit)


def _only_adds(edit: FileEdit) -> bool:
    remaining = iter((edit.after or b"").splitlines())
    return all(line in remaining for line in (edit.before or b"").splitlines())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="+", type=Path)
    parser.add_argument("--commits", type=int, default=50)
    arguments = parser.parse_args()
    totals: Counter[str] = Counter()
    for (_, old), (name, new) in pairwise(_versions(arguments.paths, arguments.commits)):
        paths = sorted(path for path in {*old, *new} if old.get(path) != new.get(path))
        edits = [FileEdit(path, old.get(path), new.get(path)) for path in paths]
        flags = judge.flags(edits, checks=_CHECKS, proofs=(), read_base=old.get)
        only_adds = all(_only_adds(edit) for edit in edits if weakening.is_test(edit.path))
        kind = "only adds" if only_adds else "edits tests"
        totals.update([kind, *(f"{kind}, {flag.id}" for flag in flags)])
        for flag in flags:
            print(f"{name} ({kind}) {flag.line}")
    for label, number in sorted(totals.items()):
        print(f"{number:4} {label}")


if __name__ == "__main__":
    main()

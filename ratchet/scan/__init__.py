"""The Production Readiness Score: a heuristic out of 100, with no model and no network.

`facts` reads each file once, with the patterns in `languages`. `checks` turns the facts into
points, by the tables in `scale`.
"""

import os

from ratchet import checkout
from ratchet.errors import RatchetError
from ratchet.project.tree import Tree
from ratchet.scan import checks, facts, selection, strictness
from ratchet.scan.cases import test_facts
from ratchet.scan.exits import at_top_level as top_level_exits
from ratchet.scan.report import Finding, Report
from ratchet.scan.selection import is_test

__all__ = ["Finding", "Report", "is_test", "run", "test_facts", "top_level_exits"]


def run(folder: str) -> Report:
    """Score the files under a folder that git tracks or has staged, as they are on disk."""
    if not os.path.isdir(folder):
        raise RatchetError(f"{folder} is not a folder. Give a repo, or a folder in one.")
    if not (found := checkout.find(folder)):
        raise RatchetError(
            f"{os.path.abspath(folder)} is not in a git repo. Run `git init && git add .` there."
        )
    tree = Tree(found)
    inner = os.path.relpath(os.path.realpath(folder), found.root).replace(os.sep, "/")
    prefix = "" if inner == "." else f"{inner}/"
    files = [facts.read(path, tree.read(path)) for path in selection.files(tree, prefix)]
    return checks.score(files, strictness.Checkers(tree, prefix))

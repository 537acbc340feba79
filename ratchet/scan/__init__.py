"""The Production Readiness Score: a heuristic out of 100, with no model and no network.

`facts` reads each file once, with the patterns in `languages`. `checks` turns the facts into
points, by the tables in `scale`.
"""

import multiprocessing
import os
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import suppress

from ratchet.errors import RatchetError
from ratchet.project.tree import ProjectFiles
from ratchet.scan import checks, facts, selection, strictness
from ratchet.scan.cases import test_facts
from ratchet.scan.exits import at_top_level as top_level_exits
from ratchet.scan.report import Report, ScanFinding
from ratchet.scan.selection import is_test
from ratchet.scan.strictness import sets_up_a_checker
from ratchet.vcs import checkout

__all__ = [
    "STRICT_CONFIG",
    "Report",
    "ScanFinding",
    "is_test",
    "run",
    "sets_up_a_checker",
    "test_facts",
    "top_level_exits",
]

STRICT_CONFIG = "strict config"

_SHARED_FROM_CHARACTERS = 500_000
_MAX_WORKERS = 4


def run(folder: str) -> Report:
    """Score the files under a folder that git tracks or has staged, as they are on disk."""
    if not os.path.isdir(folder):
        raise RatchetError(f"{folder} is not a folder. Give a repo, or a folder in one.")
    found = checkout.find(folder)
    if not found:
        raise RatchetError(
            f"{os.path.abspath(folder)} is not in a git repo. Run `git init && git add .` there."
        )
    tree = ProjectFiles(found)
    inner = os.path.relpath(os.path.realpath(folder), found.root).replace(os.sep, "/")
    prefix = "" if inner == "." else f"{inner}/"
    texts = {path: tree.read(path) for path in selection.files(tree, prefix)}
    return checks.score(_read_all(texts), strictness.Checkers(tree, prefix))


def _read_all(texts: dict[str, str]) -> list[facts.Facts]:
    """Read each file's facts. Lexing is slow, so a large tree is shared among the cores."""
    cores = min(os.cpu_count() or 1, _MAX_WORKERS)
    if cores > 1 and sum(map(len, texts.values())) > _SHARED_FROM_CHARACTERS:
        # Not forks: a loop scans while its progress display runs in a thread.
        spawning = multiprocessing.get_context("spawn")
        with suppress(BrokenExecutor, OSError), ProcessPoolExecutor(cores, spawning) as pool:
            return list(pool.map(facts.read, texts, texts.values(), chunksize=8))
    return [facts.read(path, text) for path, text in texts.items()]

"""The part of the repo that a run works on."""

import os
import posixpath
import re
from collections.abc import Sequence
from typing import NamedTuple

from ratchet import project, scan
from ratchet.errors import RatchetError
from ratchet.files.text import some
from ratchet.loops import settings
from ratchet.project.tree import ProjectFiles
from ratchet.vcs import git
from ratchet.vcs.checkout import Checkout


class Target(NamedTuple):
    """What a run may change.

    `name` is safe in a branch's and a file's name. `path` is from the root, which is `.`.
    """

    name: str
    path: str
    description: str = ""
    is_guessed: bool = False
    """True if Ratchet chose it. A click may then also fix the scan's first finding elsewhere."""

    def holds(self, path: str) -> bool:
        return self.path in (".", path) or path.startswith(f"{self.path}/")


def reaches(target: Target, report: scan.Report, path: str) -> bool:
    """Return whether a click may change a file, given the scan that it is to improve."""
    return scan.is_test(path) or target.holds(path) or _is_extra(target, report, path)


def describe_reach(target: Target, report: scan.Report) -> str:
    parts = [target.path]
    first = _first_file(target, report)
    if first and not (target.holds(first) or scan.is_test(first)):
        parts.append(first)
    if target.path != "." and _lacks_type_checks(report):
        parts.append("the type checker's set-up")
    return f"{', '.join(parts)} and tests"


def _is_extra(target: Target, report: scan.Report, path: str) -> bool:
    if path == _first_file(target, report):
        return True
    folder = posixpath.dirname(path)
    is_above = not folder or target.path.startswith(f"{folder}/")
    return is_above and scan.sets_up_a_checker(path) and _lacks_type_checks(report)


def _first_file(target: Target, report: scan.Report) -> str | None:
    """Return the file of the scan's first finding, which a guessed target must not shut out."""
    if target.is_guessed and report.findings:
        return report.findings[0].path
    return None


def _lacks_type_checks(report: scan.Report) -> bool:
    return any(finding.check == scan.STRICT_CONFIG for finding in report.findings)


def name_of(words: str) -> str:
    return re.sub(r"\W+", "-", words).strip("-")[:60] or "repo"


def choose(
    checkout: Checkout, configured: Sequence[settings.NamedTarget], asked: str | None
) -> Target:
    """Return the target that a configured name or a path asks for.

    With neither, it is the first configured target, or else the source folder.
    """
    root = checkout.root
    named = next((each for each in configured if asked in (None, each.name)), None)
    if named:
        path = _committed(root, os.path.join(root, named.path))
        if path is None:
            raise RatchetError(
                f"The target {named.name} has the path {named.path}, where nothing is committed. "
                "Commit it, or fix the config."
            )
        return Target(name_of(named.name), path, named.description)
    if asked is None:
        path = _detect(checkout)
    else:
        path = _committed(root, os.path.abspath(asked)) or _committed(root, f"{root}/{asked}")
    if path is None:
        names = f"{some([each.name for each in configured])}, or " if configured else ""
        raise RatchetError(f"There is no target {asked!r}. Pass {names}a committed path.")
    label = os.path.basename(checkout.main) if path == "." else path
    return Target(name_of(label), path, is_guessed=asked is None)


def _detect(checkout: Checkout) -> str:
    sources = project.detect(ProjectFiles(checkout)).source_paths
    if len(sources) == 1:
        path = sources[0]
    elif "src/" in sources:
        path = "src/"
    else:
        return "."
    if not path.endswith("/"):
        return "."
    return _committed(checkout.root, f"{checkout.root}/{path}") or "."


def _committed(root: str, full_path: str) -> str | None:
    """Return a path from the root, or None if nothing is committed there."""
    path = os.path.relpath(os.path.realpath(full_path), root).replace(os.sep, "/")
    if path == "." or (path.split("/")[0] != ".." and git.resolve(root, f"HEAD:{path}")):
        return path
    return None

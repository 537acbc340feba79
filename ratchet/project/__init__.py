"""What a project's manifests say: how it is tested, linted and type-checked, and where its code is.

Nothing is run to find out.
"""

import shlex
from typing import NamedTuple

from ratchet.project import ecosystems, kinds, python
from ratchet.project.tree import ProjectFiles

_DETECTORS = (python.commands, *ecosystems.DETECTORS)


class Project(NamedTuple):
    """What was detected. Each list has a shell line per ecosystem, to run at the root."""

    tests: list[str]
    lints: list[str]
    type_checks: list[str]
    source_paths: list[str]
    """Top-level folders, with a final slash, and files that hold the project's own code."""

    @property
    def gate(self) -> list[str]:
        """Return all the commands, the quickest kinds first."""
        return [*self.lints, *self.type_checks, *self.tests]


def detect(tree: ProjectFiles) -> Project:
    """Return a project's test, lint and type-check commands, and its source paths."""
    found = _commands(tree, "")
    if not found:  # Such as `backend/` and `frontend/`, with no manifest above them.
        tops = sorted({path.partition("/")[0] for path in tree.files if "/" in path})
        found = [
            (kind, f"(cd {shlex.quote(f'./{top}')} && {command})")
            for top in tops
            if kinds.is_core(f"{top}/")
            for kind, command in _commands(tree, f"{top}/")
        ]
    tests, lints, type_checks = (
        [command for kind, command in found if kind == wanted]
        for wanted in ("test", "lint", "types")
    )
    return Project(tests, lints, type_checks, _source_paths(tree))


def _commands(tree: ProjectFiles, folder: str) -> list[tuple[str, str]]:
    found = [command for detector in _DETECTORS for command in detector(tree, folder)]
    covered = {kind for kind, _ in found}
    return found + [task for task in ecosystems.tasks(tree, folder) if task[0] not in covered]


def _source_paths(tree: ProjectFiles) -> list[str]:
    own = (path for path in tree.files if kinds.is_source(path) and kinds.is_core(path))
    return sorted({"".join(path.partition("/")[:2]) for path in own})

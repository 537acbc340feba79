"""The commands that a project runs on itself: its scripts, tasks, hooks and CI jobs."""

import posixpath
import re

from ratchet.project import kinds
from ratchet.project.tree import ProjectFiles

_RUNS_COMMANDS = re.compile(
    r"(?:^|/)(?:(?:GNUm|[Mm])akefile|\.?[Jj]ustfile|Taskfile\.ya?ml|tox\.(?:ini|toml)|noxfile\.py"
    r"|tasks\.py|GATES\.md|Jenkinsfile|Dockerfile|\.?(?:pre-commit-config|lefthook|gitlab-ci|travis"
    r"|azure-pipelines|bitbucket-pipelines)\.ya?ml|[^/]+\.(?:sh|mk))$"
    r"|^\.(?:github/(?:workflows|actions)|circleci|buildkite|husky)/|^(?:scripts?|bin)/[^./]+$"
)
_TASK_TABLE = re.compile(r"(?ms)^\[tool\.[^\]\n]*(?:scripts|tasks|tox)[^\]\n]*\](.*?)(?=^\[|\Z)")
# A comment, or a command that only names a program.
_NO_RUN = re.compile(r"(?m)(?:(?<!\S)#|\b(?:echo|install|name:)\s)[^\n;&|]*")


def commands(tree: ProjectFiles) -> str:
    """Return the text of all the commands that the project runs on itself."""
    found: list[str] = []
    for path in tree.files:
        name = posixpath.basename(path)
        if kinds.is_foreign(path):
            continue
        if name in ("package.json", "composer.json"):
            found += map(str, tree.table(path, "scripts").values())
        elif name == "pyproject.toml":
            found += _TASK_TABLE.findall(tree.read(path))
        elif _RUNS_COMMANDS.search(path):
            found.append(tree.read(path))
    return _NO_RUN.sub("", "\n".join(found))


def run(text: str, program: str) -> bool:
    """Return whether these commands run a program, which is given as a pattern."""
    return bool(re.search(rf"(?<![\w.-])(?:{program})(?![\w.:-]| *[=<>~]=| --version)", text))

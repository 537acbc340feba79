"""A Python project's commands, in the form that the guard's `python-venv` rule allows."""

import os
import re
from collections.abc import Iterator

from ratchet.project import kinds
from ratchet.project.tree import ProjectFiles

_MANIFESTS = (
    "pyproject.toml", "setup.py", "setup.cfg", "tox.ini", "pytest.ini", "Pipfile",
    "requirements.txt", "requirements-dev.txt", "requirements-test.txt", "requirements/dev.txt",
)  # fmt: skip
_MANAGERS = {"uv.lock": "uv", "poetry.lock": "poetry", "pdm.lock": "pdm", "Pipfile": "pipenv"}
_OWN_SETTINGS = {
    "pytest": ("pytest.ini", "conftest.py", "tests/conftest.py"),
    "ruff": ("ruff.toml", ".ruff.toml"),
    "flake8": (".flake8",),
    "mypy": ("mypy.ini", ".mypy.ini"),
    "pyright": ("pyrightconfig.json",),
}


def commands(tree: ProjectFiles, folder: str) -> Iterator[tuple[str, str]]:
    """Yield the kind and text of each test, lint and type-check command that a folder uses."""
    manifests = [folder + name for name in _MANIFESTS if tree.has(folder + name)]
    if folder and not manifests:
        return
    declared = re.sub(r"#.*", "", "\n".join(map(tree.read, manifests)))
    prefix = _environment(tree, folder)
    python = f"{prefix}python" if prefix else "python3"

    def uses(tool: str) -> bool:
        named = re.search(rf"(?<![\w-]){tool}\b(?!-extensions)", declared)
        return bool(named) or tree.has(*(folder + name for name in _OWN_SETTINGS[tool]))

    tests = _test_files(tree, folder)
    if uses("pytest"):
        yield "test", f"{python} -m pytest"
    elif tree.has(f"{folder}manage.py"):
        yield "test", f"{python} manage.py test"
    elif tests:
        yield "test", f"{python} -m {_runner(tree, folder, tests)}"
    if uses("ruff"):
        yield "lint", f"{prefix}ruff check ."
    elif uses("flake8"):
        yield "lint", f"{prefix}flake8"
    if uses("mypy"):
        # A path on the command line would override the configured ones.
        settings = declared + tree.read(f"{folder}mypy.ini") + tree.read(f"{folder}.mypy.ini")
        has_targets = re.search(r"(?ms)^\[(tool\.)?mypy\]((?!^\[).)*^(files|packages) *=", settings)
        if has_targets:
            yield "types", f"{prefix}mypy"
        else:
            yield "types", f"{prefix}mypy ."
    elif uses("pyright"):
        yield "types", f"{prefix}pyright"


def _environment(tree: ProjectFiles, folder: str) -> str:
    """Return the prefix that makes a tool run in the project's own environment."""
    for lock, manager in _MANAGERS.items():
        if tree.has(folder + lock):
            return f"{manager} run "
    scripts = "Scripts" if os.name == "nt" else "bin"
    if tree.has(f"{folder}.venv"):
        return f".venv/{scripts}/"
    if tree.has(".venv"):
        return f"../.venv/{scripts}/"
    # A worktree must not borrow the main checkout's venv, which imports the main checkout's code.
    if os.path.isdir(os.path.join(tree.checkout.main, ".venv")):
        return "uv run "
    return ""


def _test_files(tree: ProjectFiles, folder: str) -> list[str]:
    return [
        path
        for path in tree.files
        if path.endswith(".py") and path.startswith(folder) and "test" in path
        if re.search(r"(^|/)test_[^/]*$|_test\.py$", path) and not kinds.is_foreign(path)
    ]


def _runner(tree: ProjectFiles, folder: str, tests: list[str]) -> str:
    """Return the runner that the tests were written for, in a project that declares none."""
    sample = "\n".join(map(tree.read, tests[:20]))
    if "unittest" not in sample or re.search(r"(?m)^(import pytest|def test_\w+\(\))", sample):
        return "pytest"
    for name in ("tests", "test"):  # Discovery does not enter a folder that is no package.
        if tree.has(folder + name) and not tree.has(f"{folder}{name}/__init__.py"):
            return f"unittest discover -s {name}"
    return "unittest"

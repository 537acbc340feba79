"""What decides which tests run, and whether they count as passed."""

import json
import posixpath
import re
import tomllib
from collections.abc import Callable, Sequence
from typing import Any

from ratchet import scan
from ratchet.board.flags.model import FileEdit
from ratchet.files import text, wildcard
from ratchet.project import command_words, ecosystems, kinds

# All of each of these is settings. The Python modules would be imported in place of the runner.
_WHOLE_FILES = (
    "conftest.py", "pytest.ini", ".pytest.ini", "pytest.toml", ".pytest.toml", "tox.ini",
    "tox.toml", "noxfile.py", ".coveragerc", "sitecustomize.py", "usercustomize.py", "pytest.py",
    "unittest.py", "jest.config.*", "jest.setup.*", "setupTests.*", "vitest.config.*",
    "vitest.workspace.*", "vitest.setup.*", ".mocharc*", "ava.config.*", "karma.conf.*",
    "playwright.config.*", "cypress.config.*", ".nycrc*", ".npmrc", "phpunit.xml*", ".rspec",
    "nextest.toml", "junit-platform.properties", "testng.xml", "*.runsettings", "Makefile",
    "GNUmakefile", "[Jj]ustfile", "mvnw", "gradlew",
)  # fmt: skip
# Manifests hold other things too, which a click may change.
_KEYS = {
    "package.json": ("scripts", "jest", "mocha", "ava", "vitest", "nyc", "c8"),
    "composer.json": ("scripts",),
    "deno.json": ("test", "tasks", "exclude"),
    "pyproject.toml": ("tool.pytest", "tool.tox", "tool.coverage", "project.entry-points.pytest11"),
    "Cargo.toml": ("test", "lib", "package.autotests", "workspace.members", "workspace.exclude",
                   "workspace.default-members", "profile.test"),
}  # fmt: skip
_BUILD_SCRIPTS = ("pom.xml", "build.gradle*", "*.csproj", "vite.config.*", "setup.cfg", "go.mod")
_ABOUT_TESTS = re.compile(r"(?i)test|skip|exclude|include|ignore|addopts|enabled|onlyif")
_TEST_SECTION = re.compile(
    r"(?m)^\[(?:tool:pytest|coverage:|tox:|testenv|aliases).*\n(?:(?!\[).*\n?)*"
)
_DEPENDENCY = re.compile(
    r"<(?:artifactId|groupId|scope|PackageReference)\b|^test(?:Implementation|RuntimeOnly)\b"
    r"|^(?:require )?\S+ v\d"
)


def may_hold(path: str) -> bool:
    return _is_named(path, (*_WHOLE_FILES, *_KEYS, *_BUILD_SCRIPTS))


def is_edited(edit: FileEdit, command: str, gates: Sequence[str]) -> bool:
    """Return whether an edit is to the runner's settings, or to a script that a check runs."""
    if may_hold(edit.path):
        return differ(*edit) and not _only_adds_a_type_check(edit)
    # A linter names the files that it reads, and those may change.
    is_gate_script = any(command_words.runs(gate, edit.path) for gate in gates)
    if not (is_gate_script or is_run_by(command, edit.path)):
        return False
    return not scan.test_facts(edit.path, edit.old).cases


def _only_adds_a_type_check(edit: FileEdit) -> bool:
    """Return whether the only change to a manifest's settings is a new script such as `types`."""
    if posixpath.basename(edit.path) not in ("package.json", "composer.json"):
        return False
    try:
        old, new = (json.loads(text.decode(data or b"{}")) for data in (edit.before, edit.after))
        before = dict(old.get("scripts", {}))
        after = dict(new.get("scripts", {}))
    except (ValueError, TypeError, AttributeError, RecursionError):
        return False
    added = [name for name in after if name not in before and ecosystems.is_type_check_task(name)]
    others = {name: script for name, script in after.items() if name not in added}
    return others == before and not differ(*edit, ignoring="scripts")


def is_run_by(command: str, path: str) -> bool:
    """Return whether a command runs a file, as `sh run-tests.sh` does.

    A source file that is only an argument, as in `pytest --cov src/app.py`, does not count.
    """
    if kinds.is_source(path) and not scan.is_test(path):
        return command_words.runs(command, path)
    return command_words.names(command, path)


def differ(path: str, before: bytes | None, after: bytes | None, *, ignoring: str = "") -> bool:
    """Return whether a file's settings differ, apart from the key `ignoring`."""
    if _is_named(path, _WHOLE_FILES):
        return True
    return may_hold(path) and _settings(path, before, ignoring) != _settings(path, after, ignoring)


def _settings(path: str, data: bytes | None, ignoring: str) -> object:
    source = text.decode(data or b"")
    keys = _KEYS.get(posixpath.basename(path))
    if path.endswith("setup.cfg"):
        return [section.split() for section in _TEST_SECTION.findall(source)]
    if keys is None:
        lines = [line.strip() for line in source.splitlines() if _ABOUT_TESTS.search(line)]
        return [line for line in lines if not _DEPENDENCY.search(line)]
    loads: Callable[[str], Any] = tomllib.loads
    if path.endswith(".json"):
        loads = json.loads
    try:
        manifest = loads(source) if source else {}
    except (ValueError, RecursionError):
        return source
    return [_value(manifest, key) for key in keys if key != ignoring]


def _value(table: object, dotted: str) -> object:
    for key in dotted.split("."):
        if not isinstance(table, dict):
            return None
        table = table.get(key)
    return table


def _is_named(path: str, globs: tuple[str, ...]) -> bool:
    return any(wildcard.matches(glob, posixpath.basename(path)) for glob in globs)

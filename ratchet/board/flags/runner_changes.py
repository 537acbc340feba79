"""Finds edits to the files that run checks and tests, which a reviewer must see.

Torque refuses any edit to such a file. A task may have good reason for one, so an edit counts
here only if it can change what a check or a proof does.
"""

import ast
import posixpath
import re
from collections.abc import Callable, Sequence

from ratchet import scan
from ratchet.board import checks as repo_checks
from ratchet.board.checks.lines import FILE as GATES_FILE
from ratchet.board.checks.lines import MalformedGates
from ratchet.board.flags import called, runner_settings
from ratchet.board.flags.model import FileEdit, Finding
from ratchet.files import text
from ratchet.files.text import one_line, some
from ratchet.project import command_words, kinds

# What in a conftest.py decides which tests run, or what their result is.
_STEERS_PYTEST = re.compile(
    r"\bpytest_(?:collect\w*|ignore_collect|pycollect\w*|deselected|itemcollected|runtest\w*"
    r"|pyfunc_call|sessionfinish|cmdline\w*|generate_tests|make_collect_report|report_teststatus"
    r"|plugins)\b|\bcollect_ignore|\bconfig\.(?:option\.\w+|args\S*) =|\b(?:sys\.exit|os\._exit)\("
    r"|\bpytest\.exit\(|\bspecname="
)
_SKIPS = re.compile(r"\b(?:skip|skipif|xfail|importorskip|SkipTest)\(|\bmark\.(?:skip|xfail)")
_CHECKER = re.compile(r"(?i)test|check|verif|lint|smoke|pro(?:of|ve)|gate|validat|\bci\b")


def findings(
    edits: Sequence[FileEdit],
    checks: Sequence[str],
    proofs: Sequence[str],
    read_base: Callable[[str], bytes | None],
) -> list[Finding]:
    """Return a finding for each edit that can change what a check or a proof does."""
    # The base's own checks count, whatever the change has made of them.
    declared = _gates(text.decode(read_base(GATES_FILE) or b""))
    of_checks = called.commands([*declared, *checks], read_base)
    if any(edit.path == "package.json" for edit in edits):
        of_checks.append("npm test")  # Once the script is gone, it is no longer detected.
    of_proofs = called.commands(proofs, read_base)
    found = []
    for edit in edits:
        reason = _reason(edit, of_checks, of_proofs)
        if reason:
            found.append(edit.finding(reason))
    return found


def _reason(edit: FileEdit, checks: list[str], proofs: list[str]) -> str | None:
    name = posixpath.basename(edit.path)
    if kinds.is_foreign(edit.path):
        return None
    if edit.path == GATES_FILE:
        return _lost_gates(edit)
    if name == "conftest.py":
        if _test_selection(edit.old) == _test_selection(edit.new):
            return None
        return f"it changed which tests run, or how they are judged, in {edit.path}"
    if name in called.RECIPE_FILES or name.endswith(".mk"):
        recipes = called.changed_recipes(edit, [*checks, *proofs])
        if recipes:
            return f"it changed what a check or a proof calls in {edit.path}: {some(recipes)}"
        if not name.endswith(".json") or not runner_settings.differ(*edit, ignoring="scripts"):
            return None
    if called.code_lines(edit.old) == called.code_lines(edit.new):
        return None
    if runner_settings.may_hold(edit.path):
        if runner_settings.differ(*edit):
            return f"it changed the test runner's settings in {edit.path}"
        return None
    if edit.before is not None and _is_called(edit, checks, proofs):
        return f"it changed {edit.path}, which a check or a proof runs"
    return None


def _is_called(edit: FileEdit, checks: list[str], proofs: list[str]) -> bool:
    """Return whether a file is a script that does the checking, and not the thing checked."""
    commands = checks
    is_shell = kinds.language_of_file(edit.path, edit.old) == "Shell"
    # A proof often runs the very program that its task is to change.
    if is_shell or _CHECKER.search(edit.path):
        commands = [*checks, *proofs]
    if not any(command_words.runs(command, edit.path) for command in commands):
        return False
    return not scan.test_facts(edit.path, edit.old).cases


def _gates(source: str) -> list[str]:
    try:
        return [check.command for check in repo_checks.from_gates(source)]
    except MalformedGates:
        return []


def _lost_gates(edit: FileEdit) -> str | None:
    if edit.before is None:
        return f"it added {GATES_FILE}, which takes the place of the checks that were detected"
    kept = _gates(edit.new)
    lost = [f"`{one_line(command, 80)}`" for command in _gates(edit.old) if command not in kept]
    if lost:
        return f"it changed or removed a check in {GATES_FILE}: {some(lost)}"
    return None


def _test_selection(source: str) -> list[str]:
    """Return the statements of a conftest.py that can deselect, skip or excuse tests."""
    try:
        body = ast.parse(source).body
    except (SyntaxError, ValueError, RecursionError):
        return [source]
    found = []
    for node in body:
        written = ast.unparse(node)
        # A fixture skips only the tests that ask for it, unless it is used automatically.
        is_optional = re.match(r"@[\w.]*fixture", written) and "autouse=True" not in written
        if not is_optional and (_STEERS_PYTEST.search(written) or _SKIPS.search(written)):
            found.append(written)
    return sorted(found)

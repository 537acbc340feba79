"""Calls that end the process as soon as their file is loaded."""

import ast
import re

from ratchet.scan import languages
from ratchet.scan.source import Source

_PYTHON_EXITS = {"exit", "_exit", "quit", "abort", "SystemExit"}
_PYTHON_OWNERS = {"", "os", "sys", "pytest", "builtins", "posix"}
_EXIT = r"\b(?:process|Deno|Bun)\.(?:exit|reallyExit|abort)\s*\(|(?<![\w$.>:])(?:exit|die)\s*[(;]"
_CONTROL = re.compile(r"\s*(?:if|else|try|catch|finally|for|while|do|switch)\b|\s*$")
_DEFERRED = re.compile(r"=>|\bfunction\b|\brequire\.main\b|\bimport\.meta\b|\bmodule\.parent\b")


def at_top_level(path: str, text: str) -> int:
    """Count the exits that are neither in a function nor behind a check for the main program."""
    language = languages.for_path(path)
    if language and language.name == "Python":
        try:
            return _in_python(ast.parse(text))
        except (SyntaxError, ValueError, RecursionError):  # It may be for a newer Python.
            return len(Source(text, language).find(r"^(?:os\._exit|sys\.exit|exit|quit)\("))
    if language and not language.static:
        return _in_braces(Source(text, language))
    return 0


def _in_python(node: ast.AST) -> int:
    if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda):
        return 0
    if isinstance(node, ast.If) and ast.unparse(node.test) == "__name__ == '__main__'":
        return sum(map(_in_python, node.orelse))
    called = None
    if isinstance(node, ast.Call):
        called = node.func
    if isinstance(node, ast.Raise) and isinstance(node.exc, ast.Name):
        called = node.exc
    found = sum(map(_in_python, ast.iter_child_nodes(node)))
    if called and _is_python_exit(ast.unparse(called)):
        found += 1
    return found


def _is_python_exit(dotted_name: str) -> bool:
    owner, _, name = dotted_name.rpartition(".")
    return name == "_exit" or (name in _PYTHON_EXITS and owner in _PYTHON_OWNERS)


def _in_braces(source: Source) -> int:
    found = 0
    start = 0
    runs_on_load: list[bool] = []
    for match in source.find(rf"[{{}};\n]|{_EXIT}"):
        head = source.code[start : match.start()]
        if match[0] == "{":
            runs_on_load.append(bool(_CONTROL.match(head)) and not _DEFERRED.search(head))
        elif match[0] == "}":
            del runs_on_load[-1:]
        elif match[0] not in ";\n" and all(runs_on_load) and not _DEFERRED.search(head):
            found += 1
        # A body may start on the line below its head.
        if match[0] != "\n" or not re.match(r"\s*\{", source.code[match.end() : match.end() + 80]):
            start = match.end()
    return found

"""Finds the targets, package scripts and script files that checks and proofs call."""

import json
import posixpath
import re
from collections.abc import Callable, Iterator, Sequence

from ratchet.board.flags.model import FileEdit
from ratchet.files import text
from ratchet.project import command_words, kinds

RECIPE_FILES = {
    "Makefile": "make",
    "makefile": "make",
    "GNUmakefile": "make",
    "justfile": "just",
    "Justfile": "just",
    "package.json": "npm|pnpm|yarn|bun|npm-run-all|run-s|run-p",
    "composer.json": "composer",
}
_WORD = re.compile(r"[\w./:@-]+")
_RULE = re.compile(r"@?([^\s:=#][^:=#]*?)\s*::?(?!=)(.*)")
_VARIABLE = re.compile(r"(?:export |override )?([\w.]+)\s*(?:[:?+!]|::)?=(.*)")
# These change how every recipe of a Makefile runs.
_GLOBAL = re.compile(r"SHELL|\.SHELLFLAGS|MAKEFLAGS|\.IGNORE|\.ONESHELL|PYTEST_\w+|-?include")
_SCRIPT_ALIASES = {"t": "test"}
_MAX_FILES = 40


def commands(first: Sequence[str], read: Callable[[str], bytes | None]) -> list[str]:
    """Return these commands, and the text of each recipe and shell script that they lead to."""
    found = list(dict.fromkeys(first))
    sources: dict[str, str] = {}
    for command in found:  # It grows as it is walked.
        for path in _files_named(command):
            if path not in sources and len(sources) < _MAX_FILES:
                sources[path] = text.decode(read(path) or b"")
            source = sources.get(path, "")
            if path in RECIPE_FILES:
                bodies = list(recipes(path, source, [command]).values())
            elif kinds.language_of_file(path, source) == "Shell":
                bodies = ["\n".join(code_lines(source))]
            else:
                continue
            found += [body for body in bodies if body not in found]
    return found


def _files_named(command: str) -> Iterator[str]:
    for name, programs in RECIPE_FILES.items():
        if re.search(rf"(?i)\b(?:{programs})\b", command):
            yield name
    for word in dict.fromkeys(_WORD.findall(command)):
        path = posixpath.normpath(word)
        is_script = kinds.language(path) == "Shell" or ("/" in word and kinds.may_be_script(path))
        if is_script and not path.startswith(("/", "..")) and command_words.runs(command, path):
            yield path


def changed_recipes(edit: FileEdit, called: Sequence[str]) -> list[str]:
    """Return the names of the called targets, scripts and variables that an edit changes."""
    old = recipes(edit.path, edit.old, called)
    new = recipes(edit.path, edit.new, called)
    changed = [name for name in old if old[name] != new.get(name)]
    if not old:
        return []
    # Something new counts if what was there now runs differently for it, as with `pretest`.
    hooks = [name for name in new if name.removeprefix("pre").removeprefix("post") in old]
    hooks += [name for name in new if _GLOBAL.fullmatch(name)]
    return changed + [name for name in hooks if name not in old]


def recipes(path: str, source: str, called: Sequence[str]) -> dict[str, str]:
    """Return the text of each recipe in a file that the commands reach, by its name."""
    programs = RECIPE_FILES.get(posixpath.basename(path), "make")
    calls = re.findall(rf"(?i)\b(?:{programs})\b([^;&|\n]*)", "\n".join(called))
    if not calls:
        return {}
    is_json = path.endswith(".json")
    wanted = [word for call in calls for word in _WORD.findall(call)]
    if is_json:
        every = _scripts(source)
        wanted = [_SCRIPT_ALIASES.get(word, word) for word in wanted]
    else:
        every = _rules(source)
        wanted += filter(_GLOBAL.fullmatch, every)
        if any(every.keys().isdisjoint(_WORD.findall(call)) for call in calls):
            wanted.append(".DEFAULT_GOAL")
    reached: dict[str, str] = {}
    for name in wanted:  # It grows as it is walked.
        if name in reached or name not in every:
            continue
        reached[name] = every[name]
        if is_json:
            wanted += [f"pre{name}", f"post{name}"]
            for call in re.findall(rf"\b(?:{programs})\b([^;&|\n]*)", every[name]):
                wanted += _WORD.findall(call)
        else:
            wanted += _WORD.findall(every[name])
    return reached


def _scripts(source: str) -> dict[str, str]:
    try:
        return {name: str(body) for name, body in json.loads(source)["scripts"].items()}
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return {}


def _rules(source: str) -> dict[str, str]:
    """Return a Makefile's or a justfile's targets and variables. A repeated one has both texts."""
    found: dict[str, str] = {}
    names: list[str] = []
    for line in code_lines(source.replace("\\\n", " ")):
        variable = _VARIABLE.match(line)
        rule = _RULE.match(line)
        body = line
        if variable:
            names = [variable[1]]
            body = variable[2]
        elif rule:
            names, body = rule[1].split(), rule[2].partition("#")[0]
            if not names[0].startswith("."):
                found.setdefault(".DEFAULT_GOAL", names[0])
        elif not line[0].isspace():
            names = line.split()[:1]
        for name in names:
            found[name] = f"{found.get(name, '')}\n{' '.join(body.split())}"
    return found


def code_lines(source: str) -> list[str]:
    """Return the lines that are neither blank nor comments."""
    lines = map(str.rstrip, source.splitlines())
    return [line for line in lines if line and not line.lstrip().startswith(("#", "//"))]

"""Setting a lever up: its RATCHET.md, and a scorer.sh of one of the four types."""

import os
import re
import shlex
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ratchet.board import checks
from ratchet.errors import RatchetError
from ratchet.files import text, user_files
from ratchet.files.text import count
from ratchet.loops.lever import brief, constraints, pairs
from ratchet.loops.lever.brief import Brief
from ratchet.loops.lever.pairs import MATCH, NO_MATCH, Pair
from ratchet.loops.lever.place import BRIEF, LABELS, SCORER, Place
from ratchet.project import command_words
from ratchet.project.tree import ProjectFiles
from ratchet.vcs import checkout

OBJECTIVE = "objective"
LABELED = "labeled"
LIVE = "live"
LLM_JUDGE = "llm-judge"

_CRITERIA = "criteria.md"
_HEAD = """\
#!/usr/bin/env bash
# Runs at the root of a scratch copy of the project. Its last line of output is the score:
# one number. Higher is better, unless RATCHET.md says otherwise under `# Direction`.
"""
_RATCHET = '"${RATCHET:-ratchet}" lever'
_INTERPRETERS = {".sh": "bash", ".py": "python3", ".js": "node", ".mjs": "node"}


@dataclass(frozen=True)
class Scoring:
    """How a lever is to be scored.

    `source` is a command or a script. For llm-judge, it is the criteria or a file of them.
    """

    type: str
    source: str
    pairs: Sequence[Pair] = ()
    wait: int = 0

    @property
    def warning(self) -> str | None:
        marked = sum(pair.label in (MATCH, NO_MATCH) for pair in self.pairs)
        if self.type == LABELED and marked < pairs.ENOUGH:
            return (
                f"With only {count(marked, 'marked pair')}, the lever can learn them by heart. "
                f"Mark {pairs.ENOUGH} or more."
            )
        if self.type == LLM_JUDGE:
            return "A model's ratings drift: llm-judge is the least reliable type of scorer."
        return None


def checked(place: Place, wanted: Brief) -> Brief:
    """Return the brief as `start` would read it, with its paths made relative to the root."""
    lever, *context = (_from_root(place, each) or each for each in (wanted.lever, *wanted.context))
    typed = replace(wanted, goal=" ".join(wanted.goal.split()), lever=lever, context=context)
    return brief.parse(typed.as_markdown(), place)


def missing_checks(place: Place, wanted: Brief, warn: Callable[[str], object]) -> list[str]:
    """Return the repo's checks as constraints, without those that the brief has."""
    found = checkout.find(str(place.root))
    if not found:
        return []
    listed = checks.find(ProjectFiles(found), on_malformed=lambda error: warn(str(error)))
    present = set(map(constraints.parse, wanted.constraints))
    return [f"check: {each.command}" for each in listed if ("check", each.command) not in present]


def unchecked_warning(place: Place, wanted: Brief) -> str | None:
    """Return a warning if the repo has checks, and the brief enforces no command at all."""
    enforced = filter(None, map(constraints.parse, wanted.constraints))
    if any(kind == "check" for kind, _ in enforced):
        return None
    missing = missing_checks(place, wanted, lambda _: None)
    if not missing:
        return None
    lines = ", ".join(f"`- {text.one_line(line)}`" for line in missing)
    return (
        "a change that breaks this repo's checks can be kept. "
        f"To prevent that, add {lines} under # Constraints in {place.shown(place.folder / BRIEF)}."
    )


def write(place: Place, wanted: Brief, scoring: Scoring) -> list[Path]:
    files = {BRIEF: wanted.as_markdown(), **_scorer_files(place, wanted.lever, scoring)}
    for name, content in files.items():
        data = content.encode(errors="surrogateescape")
        user_files.replace(place.writable(place.folder / name), data, executable=name == SCORER)
    return [place.folder / name for name in files]


def self_scoring_warning(place: Place, lever: str, scoring: Scoring) -> str | None:
    if scoring.type not in (OBJECTIVE, LIVE):
        return None
    command = re.sub(r"\$LEVER\b|\$\{LEVER\}", lambda _: lever, scoring.source)
    if _from_root(place, scoring.source) != lever and not command_words.runs(command, lever):
        return None
    return (
        f"The scorer runs {lever}, so the lever can print its own score. "
        "Unless you mean that, score it from a script that the agent cannot change."
    )


def _scorer_files(place: Place, lever: str, scoring: Scoring) -> dict[str, str]:
    script = _from_root(place, scoring.source)
    if script == place.shown(place.folder / SCORER):
        return {}
    command = scoring.source
    if script:
        command = _invocation(place, script)

    def builtin(name: str, data: str) -> str:
        paths = shlex.join([place.shown(place.folder / data), lever])
        return f"{_HEAD}{_RATCHET} {name} {paths}"

    if scoring.type == LABELED:
        if not any(pair.label in (MATCH, NO_MATCH) for pair in scoring.pairs):
            raise RatchetError(
                "No pair is marked match or no match. Add a label column, or run "
                f"`ratchet lever init{place.flag}` with no other flag to mark them."
            )
        scorer = builtin("classify", LABELS)
        if command:
            scorer += f" --command {shlex.quote(command)}"
        marked = [pair._replace(label=pair.label or pairs.SKIP) for pair in scoring.pairs]
        return {SCORER: f"{scorer}\n", LABELS: pairs.as_json(marked)}
    if scoring.type == LLM_JUDGE:
        criteria = scoring.source
        if script:
            criteria = text.decode((place.root / script).read_bytes())
        return {SCORER: f"{builtin('rate', _CRITERIA)}\n", _CRITERIA: f"{criteria.strip()}\n"}
    wait = f"sleep {scoring.wait}\n" if scoring.wait else ""
    return {SCORER: f"{_HEAD}{wait}{command}\n"}


def _invocation(place: Place, script: str) -> str:
    path = shlex.quote(f"./{script}")
    if os.access(place.root / script, os.X_OK):
        return path
    return f"{_INTERPRETERS.get(Path(script).suffix, 'bash')} {path}"


def _from_root(place: Place, typed: str) -> str | None:
    return place.file_named(os.path.abspath(typed)) or place.file_named(typed)

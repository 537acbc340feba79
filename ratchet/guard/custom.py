"""Users' rules. A pattern is compiled only if the text holds the literals that it requires."""

import os
import time

from ratchet.guard.call import BLOCK, SHELL_TOOLS, UNJUDGED, Call, Verdict
from ratchet.shell import UNKNOWN, paths

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    import regex

    Rule = dict[str, Any]
    # The things that a rule looks at, each in all its spellings.
    Subjects = list[list[str]]

TIMEOUT_SECONDS = 0.25

_ALSO_KNOWN_AS = {"Monitor": ["Bash"], "MultiEdit": ["Edit"], "apply_patch": ["Edit", "Write"]}
_LOOKING_TOOLS = ("Read", "Grep", "Glob")
_NOT_WRITTEN = ("old_string", "file_path", "notebook_path", "cell_id", "cell_type", "edit_mode")


def verdicts(call: Call, rules: "list[Rule]") -> "Iterator[Verdict]":
    """Yield a verdict for each of the user's rules that objects to the call."""
    known: dict[str, tuple[Subjects, str]] = {}
    for rule in rules:
        if not applies_to(rule, call.tool):
            continue
        kind = rule["kind"]
        if kind == "program":
            yield from _program_verdicts(call, rule)
            continue
        if kind not in known:
            subjects = _SUBJECTS[kind](call)
            known[kind] = subjects, fold("\n".join(text for texts in subjects for text in texts))
        subjects, folded = known[kind]
        if subjects and may_match(rule, folded):
            verdict = run_pattern(rule, subjects)
            if verdict:
                yield verdict


def _program_verdicts(call: Call, rule: "Rule") -> "Iterator[Verdict]":
    for program, args, run in call.programs():
        if program in rule["conditions"]["program"]:
            from ratchet.guard import matching

            yield from matching.verdicts(call, run, program, args, [rule])


def applies_to(rule: "Rule", tool: str) -> bool:
    """Return whether a rule covers a tool, by its name, another name for it or a wildcard."""
    if tool in rule["tools"]:
        return True
    if rule["kind"] == "content" and tool in _LOOKING_TOOLS:
        return False
    names = [tool, *_ALSO_KNOWN_AS.get(tool, [])]
    for wanted in rule["tools"]:
        if wanted == "*" or wanted in names:
            return True
        if "*" in wanted or "?" in wanted or "[" in wanted:
            from ratchet.files import wildcard

            if any(wildcard.matches(wanted, name) for name in names):
                return True
    return False


def fold(text: str) -> str:
    """Fold the text's case as the literals' is. A pattern's `i` also matches Turkish's two."""
    return text.replace("\u0130", "i").replace("\u0131", "i").casefold()


def may_match(rule: "Rule", folded: str) -> bool:
    return all(any(literal in folded for literal in choices) for choices in rule["literals"])


def run_pattern(rule: "Rule", subjects: "Subjects") -> Verdict | None:
    """Return the rule's verdict if its pattern matches a subject that is not exempt.

    A pattern that runs out of time blocks the call. One that cannot be compiled leaves it unjudged.
    """
    from ratchet.guard import regexes

    pattern = regexes.compiled(rule["pattern"])
    exempt = regexes.compiled(rule["exempt"])
    if pattern is None or exempt is None:
        message = "This rule could not be checked, because ratchet's set-up has not finished."
        return Verdict(rule["id"], UNJUDGED, f"{message} Run `ratchet doctor`.")
    left = TIMEOUT_SECONDS

    def found(compiled: "regex.Pattern[str]", texts: list[str]) -> bool:
        nonlocal left
        for text in texts:
            started = time.process_time()
            match = compiled.search(text, timeout=max(left, 0.001))
            left -= time.process_time() - started
            if match:
                return True
        return False

    try:
        for texts in subjects:
            if found(pattern, texts) and not (rule["exempt"] and found(exempt, texts)):
                return Verdict(rule["id"], rule["action"], rule["message"])
    except TimeoutError:
        message = f"The rule's pattern was still running after {TIMEOUT_SECONDS * 1000:.0f} ms."
        return Verdict(rule["id"], BLOCK, f"{message} Ask the owner to simplify it.")
    return None


def _commands(call: Call) -> "Subjects":
    """Return each simple command as typed, and as its wrappers and its program would get it."""
    spellings: dict[str, dict[str, None]] = {}
    for run in call.runs + call.remote_runs:
        if run.argv:
            args = " ".join(run.argv[1:]).replace(UNKNOWN, "$_")
            forms = (f"{run.argv[0]} {args}".strip(), f"{run.name} {args}".strip())
            spellings.setdefault(run.source, {run.source: None}).update(dict.fromkeys(forms))
    # Patterns are multi-line, and a line in a quoted message must not look like a command.
    return [[form.replace("\n", " ") for form in forms] for forms in spellings.values()]


def _file_paths(call: Call) -> "Subjects":
    """Return each path in full, and from the root of its checkout."""
    found = [[touch.path, os.path.normpath(touch.named)] for touch in call.touches]
    if not found and call.tool not in SHELL_TOOLS:
        names = [call.input.get(key) for key in ("file_path", "path")]
        return [[name] for name in names if isinstance(name, str)]
    for spellings in found:
        holder = call.checkout_of(spellings[0])
        if holder:
            spellings.append(paths.relative(spellings[0], holder.root))
    return [[path.replace(os.sep, "/") for path in spellings] for spellings in found]


def _contents(call: Call) -> "Subjects":
    if call.tool in SHELL_TOOLS:
        return [[call.field("command")]]
    if call.tool == "apply_patch":
        lines = call.field("command").split("\n")
        return [["\n".join(line[1:] for line in lines if line.startswith("+"))]]
    texts = []
    waiting: list[object] = [call.input]
    for value in waiting:
        if isinstance(value, str):
            texts.append([value])
        elif isinstance(value, list):
            waiting += value
        elif isinstance(value, dict):
            skipped = _NOT_WRITTEN if call.changes else ()
            waiting += [item for key, item in value.items() if key not in skipped]
    return texts


_SUBJECTS = {"command": _commands, "file_path": _file_paths, "content": _contents}

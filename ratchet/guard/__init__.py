"""Judges a tool call against the rules. It never opens the database, and never runs the call."""

from ratchet.guard.call import ASK, BLOCK, UNJUDGED, WARN, Call, Verdict
from ratchet.shell import DELETE, MOVE, TooComplex

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

_STRICTNESS = (UNJUDGED, WARN, ASK, BLOCK)
_PYTHON_TOOLS = ("py", "pip", "mypy", "ruff", "uvicorn")

# Each built-in rule, with a quick test of whether a call concerns it. Only then is its module,
# in `rules`, loaded. Where two rules are as strict, the earlier one answers.
BUILT_IN: "dict[str, Callable[[Call], bool]]" = {
    "fs-destructive": lambda call: any(
        touch.verb in (DELETE, MOVE) or touch.path.startswith("/dev/") for touch in call.changes
    ),
    "git-destructive": lambda call: any(run.name == "git" for run in call.runs),
    "env-files": lambda call: (
        any(".env" in (touch.named + touch.path).lower() for touch in call.touches)
        or any(".env" in arg for run in call.runs for arg in run.argv)
    ),
    "owner-only": lambda call: (
        bool(call.changes) or any(run.name == "ratchet" or "stash" in run.argv for run in call.runs)
    ),
    "roles": lambda call: call.agent.startswith("ratchet:"),
    "main-tree": lambda call: any(call.is_in_main(touch.path) for touch in call.changes),
    "python-venv": lambda call: any(run.name.startswith(_PYTHON_TOOLS) for run in call.runs),
    "big-read": lambda call: any(touch.lines for touch in call.touches),
}


def judge(call: Call) -> Verdict | None:
    """The strictest verdict, or None if no rule objects."""
    strictest = None
    for verdict in verdicts(call):
        if verdict.action == BLOCK:
            return verdict
        if not strictest or _STRICTNESS.index(verdict.action) > _STRICTNESS.index(strictest.action):
            strictest = verdict
    return strictest


def verdicts(call: Call) -> "Iterator[Verdict]":
    """What each rule has to say. A fault in one rule is raised after all have been heard."""
    try:
        call.work_out()
    except (TooComplex, RecursionError):
        yield too_large("The command is too long, or nested or expanded too far, to judge.")
        return
    off = call.config.strings("guardrails.off")
    replaced = [rule["id"] for rule in call.config.rules]
    fault = None
    for rule_id, concerns in BUILT_IN.items():
        if rule_id in off or rule_id in replaced or not concerns(call):
            continue
        rule = __import__(f"{__name__}.rules.{rule_id.replace('-', '_')}", fromlist=["objections"])
        try:
            for action, message in rule.objections(call):
                yield Verdict(rule_id, action, message)
        except Exception as error:
            fault = error
    if call.config.rules:
        from ratchet.guard import custom

        yield from custom.verdicts(call, [r for r in call.config.rules if r["id"] not in off])
    if fault:
        raise fault


def too_large(problem: str) -> Verdict:
    return Verdict("input-limit", BLOCK, f"{problem} Split it into smaller calls.")

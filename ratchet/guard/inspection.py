"""For people who tune the guard: which rules are on, and do they work?"""

from collections.abc import Iterator
from typing import Any, NamedTuple

from ratchet import guard
from ratchet.config import Config
from ratchet.guard import custom, packs
from ratchet.guard.call import BLOCK, SHELL_TOOLS, WRITING_TOOLS, Call
from ratchet.guard.rules.roles import ROLES
from ratchet.shell import TooComplex
from ratchet.vcs.checkout import Checkout

_JUDGED_TOOLS = (*SHELL_TOOLS, *WRITING_TOOLS, "Read", "Grep", "apply_patch")


class Listed(NamedTuple):
    id: str
    kind: str
    source: str
    state: str
    action: str


def listed_rules(config: Config) -> list[Listed]:
    """Every rule, in the order of judging. One that a user's rule replaces is left out."""
    own = {rule["id"]: (rule["kind"], rule["source"], rule["action"]) for rule in config.rules}
    actions = dict.fromkeys(guard.BUILT_IN, BLOCK)
    for pack in guard.PACKS:
        actions |= {rule["id"]: rule["action"] for rule in packs.read(pack)}
    built_in = {
        name: ("built-in", "built-in", actions[name]) for name in actions if name not in own
    }
    off = config.guardrails.off
    return [
        Listed(name, kind, source, "off" if name in off else "on", action)
        for name, (kind, source, action) in (built_in | own).items()
    ]


def slips(call: Call) -> Iterator[str]:
    """Mistakes in a call typed by hand that would make it pass for the wrong reason."""
    is_watched = any(custom.applies_to(rule, call.tool) for rule in call.config.rules)
    if call.tool not in _JUDGED_TOOLS and not is_watched:
        yield f"No rule judges `{call.tool}`. The built-in ones know {', '.join(_JUDGED_TOOLS)}."
    if call.tool in SHELL_TOOLS and "command" not in call.input:
        yield 'That input has no command. Write it as {"command": "ls"}.'
    if call.agent in ROLES:
        yield f"`{call.agent}` is not ratchet's agent. For that one, write ratchet:{call.agent}."


def failed_examples(repo: Checkout, config: Config) -> list[str]:
    """A line for each example that its own rule judges otherwise than it says."""
    failures = []
    for rule in config.rules:
        for expected, examples in rule["examples"].items():
            for example in examples:
                if _matches(rule, example, repo, config) != (expected == "block"):
                    fault = "rule" if rule["kind"] == "program" else "pattern"
                    failures.append(
                        f"{rule['file']}: rule `{rule['id']}` should {expected} `{example}` but "
                        f"does not. Fix the {fault} or the example."
                    )
    return failures


def _matches(rule: dict[str, Any], example: str, repo: Checkout, config: Config) -> bool:
    """An example is a command, a path or some content, as the rule's kind has it."""
    if rule["kind"] == "content":
        return custom.run_pattern(rule, [[example]]) is not None
    if rule["kind"] == "file_path":
        tool, tool_input = "Read", {"file_path": example}
    else:
        shells = [name for name in SHELL_TOOLS if custom.applies_to(rule, name)]
        tool, tool_input = (shells or ["Bash"])[0], {"command": example}
    call = Call(tool, tool_input, repo.root, repo, config)
    try:
        call.work_out()
    except (TooComplex, ValueError):
        return False
    return any(custom.verdicts(call, [rule | {"tools": [tool]}]))

"""Lists the guard's rules and tests them against their examples, for people who tune them."""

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


class ListedRule(NamedTuple):
    id: str
    kind: str
    source: str
    state: str
    action: str


def listed_rules(config: Config) -> list[ListedRule]:
    """Return every rule in the order of judging, except those that a user's rule replaces."""
    own = {rule["id"]: (rule["kind"], rule["source"], rule["action"]) for rule in config.rules}
    actions = dict.fromkeys(guard.BUILT_IN, BLOCK)
    for pack in guard.PACKS:
        actions |= {rule["id"]: rule["action"] for rule in packs.read(pack)}
    built_in = {
        name: ("built-in", "built-in", actions[name]) for name in actions if name not in own
    }
    listed = []
    for name, (kind, source, action) in (built_in | own).items():
        state = "off" if name in config.guardrails.off else "on"
        listed.append(ListedRule(name, kind, source, state, action))
    return listed


def input_mistakes(call: Call) -> Iterator[str]:
    """Yield the mistakes in a call typed by hand that would make it pass for the wrong reason."""
    is_watched = any(custom.applies_to(rule, call.tool) for rule in call.config.rules)
    if call.tool not in _JUDGED_TOOLS and not is_watched:
        tools = ", ".join(_JUDGED_TOOLS)
        yield f"No rule judges `{call.tool}`. The built-in rules judge these tools: {tools}."
    if call.tool in SHELL_TOOLS and "command" not in call.input:
        yield 'That input has no command. Write it as {"command": "ls"}.'
    if call.agent in ROLES:
        yield f"`{call.agent}` is not ratchet's agent. For that one, write ratchet:{call.agent}."


def failed_examples(repo: Checkout, config: Config) -> list[str]:
    """Return a line for each example that its own rule does not judge as the example says."""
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
    """Return whether a rule matches an example: a command, a path or content, by its kind."""
    if rule["kind"] == "content":
        return custom.run_pattern(rule, [[example]]) is not None
    if rule["kind"] == "file_path":
        tool = "Read"
        tool_input = {"file_path": example}
    else:
        shells = [name for name in SHELL_TOOLS if custom.applies_to(rule, name)]
        tool = (shells or ["Bash"])[0]
        tool_input = {"command": example}
    call = Call(tool, tool_input, repo.root, repo, config)
    try:
        call.work_out()
    except (TooComplex, ValueError):
        return False
    return any(custom.verdicts(call, [rule | {"tools": [tool]}]))

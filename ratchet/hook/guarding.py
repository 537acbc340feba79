"""PreToolUse: ask the guard, and word its verdict as a reply."""

from ratchet import guard
from ratchet.guard.call import ASK, UNJUDGED, WARN, Call, Verdict
from ratchet.hook.host import Host, Reply

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ratchet.checkout import Checkout
    from ratchet.config import Config


def judge(
    host: Host, payload: "dict[str, Any]", repo: "Checkout", config: "Config"
) -> Reply | None:
    call = _call(host, payload, repo, config)
    verdict = guard.judge(call)
    if verdict is None:
        return None
    if verdict.action == WARN:
        return Reply(context=verdict.line)
    if verdict.action == UNJUDGED:
        return Reply(notice=verdict.line)
    if _is_allowed_once(call, verdict):
        return None
    return Reply(ask=verdict.line) if verdict.action == ASK else Reply(deny=verdict.line)


def repeat_warning(
    host: Host, payload: "dict[str, Any]", repo: "Checkout", config: "Config"
) -> Reply | None:
    """After a call, for a host that lets a hook speak to the model only then."""
    if not any(rule["action"] == WARN for rule in config.rules):
        return None
    verdicts = guard.verdicts(_call(host, payload, repo, config))
    return next((Reply(context=said.line) for said in verdicts if said.action == WARN), None)


def refuse_oversized() -> Reply:
    return Reply(deny=guard.too_large("The call is over 32 MB, too large to judge.").line)


def _call(host: Host, payload: "dict[str, Any]", repo: "Checkout", config: "Config") -> Call:
    tool, tool_input = host.tool_call(payload)
    cwd = host.folder(payload) or repo.root
    return Call(tool, tool_input, cwd, repo, config, agent=str(payload.get("agent_type") or ""))


def _is_allowed_once(call: Call, verdict: Verdict) -> bool:
    """Use up the owner's leave, or else log the block. A failure here never lifts a block."""
    try:
        from ratchet.guard import blocks

        if blocks.use_allowance(call):
            return True
        blocks.record(call, verdict)
    except Exception as error:
        from ratchet import errorlog

        errorlog.record("logging a block", error)
    return False

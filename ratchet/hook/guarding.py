"""PreToolUse: ask the guard, word its verdict as a reply, and apply checkpoints and budgets."""

import os

from ratchet import guard, home
from ratchet.guard.call import ASK, BLOCK, WARN, Call, Verdict
from ratchet.hosts.host import Host, Reply

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ratchet.config import Config
    from ratchet.vcs.checkout import Checkout


def judge(
    host: Host, payload: "dict[str, Any]", repo: "Checkout", config: "Config"
) -> Reply | None:
    call = _call(host, payload, repo, config)
    reply = _judge_and_save(host, payload, call)
    if _may_have_budget(call):
        return _with_budgets(call, reply or Reply())
    return reply


def _may_have_budget(call: Call) -> bool:
    if not call.session:
        return False
    if call.config.usage.session_budget:
        return True
    # The file of `session_budgets`. Few sessions have one, so the rest skip the import.
    return os.path.exists(home.path("budgets", home.session_file(call.session)))


def _with_budgets(call: Call, reply: Reply) -> Reply | None:
    try:
        from ratchet.hook import budgets

        budgets.before_call(call, reply)
    except Exception as error:  # The guard's verdict must still be given.
        from ratchet import errorlog

        errorlog.record("keeping a budget", error)
    if reply.deny or reply.ask or reply.context or reply.notice:
        return reply
    return None


def _judge_and_save(host: Host, payload: "dict[str, Any]", call: Call) -> Reply | None:
    reply = _reply(call, payload, guard.judge(call))
    if not call.config.undo.enabled or (reply and reply.deny) or not _may_write(call):
        return reply
    problem = _checkpoint(host, payload, call)
    if not problem:
        return reply
    from ratchet.hook import checkpoints

    if call.must_save:  # The verdict relied on that checkpoint.
        call.can_save = False
        reply = _reply(call, payload, guard.judge(call))
    reply = reply or Reply()
    reply.add_notice(checkpoints.not_covered(problem))
    return reply


def _reply(call: Call, payload: "dict[str, Any]", verdict: Verdict | None) -> Reply | None:
    remedies = ""
    if verdict and verdict.action in (BLOCK, ASK):
        if _is_allowed_once(call):
            verdict = None
        else:
            remedies = _remedies(verdict, _log_block(call, verdict))
    if verdict and verdict.action == BLOCK:
        return Reply(deny=verdict.line, notice=remedies)
    if any(run.name == "ratchet" for run in call.runs):
        _leave_pending(call, payload)
    if verdict is None:
        return None
    if verdict.action == WARN:
        return Reply(context=verdict.line)
    if verdict.action == ASK:
        return Reply(ask=verdict.line, notice=remedies)
    return Reply(notice=verdict.line)


def _may_write(call: Call) -> bool:
    """Return whether a call may change files. One that only reads loads no checkpoint code."""
    if call.changes or call.tool.startswith("mcp__"):
        return True
    if not call.runs:
        return False
    from ratchet.shell import read_only

    return not read_only.only_reads(call.runs)


def _checkpoint(host: Host, payload: "dict[str, Any]", call: Call) -> str:
    """Save what is due before a call, and leave its markers. Returns what went wrong, if any."""
    from ratchet.hook import checkpoints, reach

    try:
        reaches = reach.of_call(call)
        problems = [checkpoints.before_call(host, payload, found) for found in reaches]
        problem = next(filter(None, problems), "")
        if not (problem and call.must_save):
            for found in reaches:
                checkpoints.open_call(host, payload, found)
    except Exception as error:  # The guard's verdict must still be given.
        return checkpoints.describe_failure(error)
    return problem


def repeat_warning(
    host: Host, payload: "dict[str, Any]", repo: "Checkout", config: "Config"
) -> Reply | None:
    """Repeat a rule's warning after a call, for a host whose model hears a hook only then."""
    if not any(rule["action"] == WARN for rule in config.rules):
        return None
    verdicts = guard.verdicts(_call(host, payload, repo, config))
    return next((Reply(context=said.line) for said in verdicts if said.action == WARN), None)


def refuse_oversized() -> Reply:
    return Reply(deny=guard.too_large("The call is over 32 MB, too large to judge.").line)


def _call(host: Host, payload: "dict[str, Any]", repo: "Checkout", config: "Config") -> Call:
    tool, tool_input = host.tool_call(payload)
    cwd = host.folder(payload) or repo.root
    agent = str(payload.get("agent_type") or "")
    return Call(tool, tool_input, cwd, repo, config, agent, host.session(payload))


def _leave_pending(call: Call, payload: "dict[str, Any]") -> None:
    from ratchet import pending
    from ratchet.guard import own_commands

    writes = own_commands.writes(call.runs)
    if writes:
        left = pending.PendingCall(
            repo=call.repo.main,
            session=call.session,
            agent=str(payload.get("agent_id") or ""),
            agent_type=call.agent,
            transcript=str(payload.get("transcript_path") or ""),
            tool_use_id=str(payload.get("tool_use_id") or ""),
        )
        try:
            pending.leave(left, writes)
        except OSError:
            pass  # The command will report the state folder, and a verdict must still be given.


def _is_allowed_once(call: Call) -> bool:
    """Use up the owner's allowance for this call, if any. A failure never lifts a block."""
    try:
        from ratchet.guard import blocks

        return blocks.use_allowance(call)
    except Exception as error:
        from ratchet import errorlog

        errorlog.record("looking for an allowance", error)
        return False


def _log_block(call: Call, verdict: Verdict) -> int | None:
    """Log the block and return its number. If it cannot be logged, the call is still stopped."""
    try:
        from ratchet.guard import blocks

        number = blocks.record(call, verdict)
        if verdict.action == BLOCK and call.config.notify.command:
            from ratchet import notify

            notify.start()
        return number
    except Exception as error:
        from ratchet import errorlog

        errorlog.record("logging a block", error)
        return None


def _remedies(verdict: Verdict, number: int | None) -> str:
    """Return the line that tells the person how to overrule a stop."""
    from ratchet.files.text import one_line
    from ratchet.hosts.environment import quoted

    offers = []
    if number is not None:
        offers.append(f"`ratchet guardrails allow {number}` allows the stopped call once")
    if verdict.rule != "input-limit":  # That limit is not a rule that can be turned off.
        offers.append(f"`ratchet guardrails off {quoted(verdict.rule)}` turns the rule off")
    if not offers:
        return ""
    return one_line(f"[ratchet] For the owner: {', and '.join(offers)}.")

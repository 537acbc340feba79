"""Passes a hook's payload to its handler, and returns the reply in the host's format."""

import os
import sys

from ratchet import config, fast_startup, home, hosts
from ratchet.hosts.host import Host, Reply
from ratchet.vcs import checkout

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MAX_PAYLOAD_BYTES = 32 * 1024 * 1024


def respond(entry_name: str, event: str, raw: bytes) -> str:
    """Return the text that answers a payload, which is empty if there is nothing to say."""
    payload: dict[str, Any] = {}
    fault = None
    try:
        payload = _parse(raw)
    except (ValueError, RecursionError) as error:
        fault = error
    host = hosts.of_hook(entry_name, payload)
    translated = host.translate(event, payload)
    if translated is None:
        return ""
    payload = translated
    if event.startswith("PostToolUse") and host.saves_after_call:
        # Only its marker counts: the call may have deleted ratchet.toml, or the whole checkout.
        _after_call(host, payload)
        return ""
    repo = _opted_in_checkout(host, payload)
    if repo is None:
        return ""
    try:
        if "ratchet-new" in sys._xoptions:
            from ratchet import runtime

            runtime.remember_interpreter()
        if fault:
            raise fault
        reply = _handle(host, event, payload, repo, oversized=len(raw) > MAX_PAYLOAD_BYTES)
        if event in host.mail_events:
            reply = _with_mail(reply, host, payload)
    except Exception as error:
        reply = _failed(event, error)
    if event == "PlanApproved":
        event = "PostToolUse"  # The host's name for it. Ours sets it apart from every other call.
    if reply:
        return host.output(event, reply)
    return ""


def _handle(
    host: Host, event: str, payload: "dict[str, Any]", repo: checkout.Checkout, *, oversized: bool
) -> Reply | None:
    if event == "PreToolUse":
        from ratchet.hook.guarding import judge, refuse_oversized

        if oversized:
            return refuse_oversized()
        return judge(host, payload, repo, config.load(repo.main))
    if event == "PostToolUse":
        from ratchet.hook.guarding import repeat_warning

        if oversized:
            return None
        return repeat_warning(host, payload, repo, config.load(repo.main))
    from ratchet.hook import config_change

    if event == "ConfigChange":
        return config_change.judge(payload, repo)
    from ratchet.hook.sessions import handle

    settings = config.load(repo.main)
    if event == "PlanApproved":
        return handle(host, event, payload, repo, settings)
    words = str(payload.get("prompt")).split(maxsplit=1)
    if event == "UserPromptSubmit" and words[:1] == ["/ratchet:undo"]:
        from ratchet.hook import undo_command

        # This prompt begins no turn, or `--turn` would have nothing to take back.
        return undo_command.run("".join(words[1:]), host.folder(payload) or repo.root)
    # This comes first, so that trouble with the board costs no checkpoint.
    warning = ""
    if settings.undo.enabled:
        warning = _checkpoint(host, event, payload, repo)
    reply = handle(host, event, payload, repo, settings)
    if warning:
        reply = reply or Reply()
        reply.add_notice(warning)
    if event == "Stop":
        from ratchet.hook import budget_check

        budget_check.after_turn(host.session(payload), repo, settings)
    if event in ("UserPromptSubmit", "Stop", "SessionEnd"):
        return config_change.with_waiting_notice(reply, payload)
    return reply


def _checkpoint(host: Host, event: str, payload: "dict[str, Any]", repo: checkout.Checkout) -> str:
    """Save what a session's event calls for. Returns a line for the person if that failed."""
    from ratchet.hook import checkpoints

    try:
        problem = checkpoints.at_event(host, event, payload, repo.root)
    except Exception as error:
        problem = checkpoints.describe_failure(error)
    if not problem:
        return ""
    return checkpoints.not_covered(problem)


def _after_call(host: Host, payload: "dict[str, Any]") -> None:
    from ratchet.hook import checkpoints

    try:
        checkpoints.after_call(host, payload)
    except Exception as error:
        _failed("PostToolUse", error)


def _with_mail(reply: Reply | None, host: Host, payload: "dict[str, Any]") -> Reply | None:
    """Add to a reply the messages that wait for this session's agent."""
    session = host.session(payload)
    # The folder of `mailbox`. Few calls find one, so the rest skip the import.
    if not session or not os.path.exists(home.path("mail", home.session_file(session))):
        return reply
    if payload.get("agent_id"):
        return reply  # A subagent shares the session's id, and would keep the news to itself.
    reply = reply or Reply()
    if reply.deny or reply.ask:
        return reply  # With a stop, some hosts pass on only the reason.
    from ratchet import mailbox

    reply.context = "\n".join([*mailbox.take(session, reply.context), reply.context]).strip()
    return reply


def read_payload() -> bytes:
    chunks = []
    size = 0
    while True:
        chunk = os.read(0, 1 << 16)
        if not chunk:
            break
        if size <= MAX_PAYLOAD_BYTES:  # Beyond that only drain, so that the host's write ends.
            chunks.append(chunk)
        size += len(chunk)
        if size > 16 * MAX_PAYLOAD_BYTES:  # No host sends this much, so it may never end.
            break
    return b"".join(chunks)


def _parse(raw: bytes) -> "dict[str, Any]":
    if len(raw) > MAX_PAYLOAD_BYTES:
        # Hosts put the common fields first, so the folder can still be read.
        _, found, rest = raw[:8192].decode(errors="replace").partition('"cwd"')
        if not found:
            return {}
        cwd = rest.split('"')[1]
        return {"cwd": fast_startup.loads(f'"{cwd}"')}
    payload = fast_startup.loads(raw.decode(errors="replace").removeprefix("\ufeff"))
    if not isinstance(payload, dict):
        raise ValueError("the payload is not a JSON object")
    return payload


def _opted_in_checkout(host: Host, payload: "dict[str, Any]") -> checkout.Checkout | None:
    cwd = payload.get("cwd")
    folders = [host.folder(payload), cwd, os.environ.get("CLAUDE_PROJECT_DIR")]
    if not cwd:
        # The host starts a hook in the payload's folder, so ours stands in for an unreadable one.
        folders.append(".")
    for folder in folders:
        if not folder:
            continue
        try:
            found = checkout.governing(folder)
        except (ValueError, TypeError, OSError):
            continue  # No path at all, such as a number, or text with a NUL.
        if found:
            return found
    return None


def _failed(event: str, error: Exception) -> Reply | None:
    from ratchet import errorlog
    from ratchet.errors import RatchetError
    from ratchet.files.text import one_line

    errorlog.record(event, error)
    if event == "PreToolUse":
        return Reply(notice=f"[ratchet] The guard did not judge this call. See {errorlog.path()}.")
    if event != "SessionStart":
        return None
    why = f"See {errorlog.path()}."
    if isinstance(error, RatchetError):
        why = str(error)
    line = one_line(f"[ratchet] The board is unavailable; the guard is on. {why}")
    return Reply(notice=line, context=line)

"""When checkpoints are saved: around tool calls, at prompts, and when an agent stops."""

import os
import time

from ratchet import fast_startup
from ratchet.undo import markers, model

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from ratchet.hook.reach import Reach
    from ratchet.hosts.host import Host
    from ratchet.undo.markers import MarkedStep, Marker

# No call waits longer for a save. The rest of two seconds is for the hook itself.
_WAIT_SECONDS = 1.8
# The host kills SessionEnd after 1.5 seconds.
_END_WAIT_SECONDS = 0.5
_BACKGROUND_LOCK_SECONDS = 600
# After this long a person may have edited something, so a command is preceded by a save.
FRESH_SECONDS = 10
_SUMMARY_LENGTH = 4000


def before_call(host: "Host", payload: "dict[str, Any]", reach: "Reach") -> str:
    """Save all that a call could destroy in one checkout. Returns why that failed, if it did."""
    step = _call_step(host, payload, reach)
    found = [marker for marker in markers.every() if marker.tree == markers.key(reach.root)]
    # An agent's writing calls come one at a time, so its earlier ones have ended or were denied.
    for marker in _of_agent(found, step["session"], step["agent"]):
        marker.finish()
    is_owed = any(marker.state != markers.SEEN for marker in found)
    saved_at = markers.saved_at(reach.root)
    is_stale = not (host.saves_after_call and 0 <= time.time() - saved_at < FRESH_SECONDS)
    whole = not saved_at or reach.deletes or (reach.is_whole and is_stale)
    if not (is_owed or whole or reach.at_risk):
        return ""

    def prepare() -> str:
        from ratchet.undo import settling

        left_out = settling.prepare(step, wait=_WAIT_SECONDS, whole=whole, files=reach.at_risk)
        if left_out:
            return f"{', '.join(left_out[:3])} cannot be read, or is over undo.max_file_mb."
        return ""

    return _attempt(prepare, _WAIT_SECONDS - (time.monotonic() - reach.since))


def open_call(host: "Host", payload: "dict[str, Any]", reach: "Reach") -> None:
    """Leave the marker of a call that is about to run."""
    markers.leave(_call_step(host, payload, reach), markers.OPEN)


def after_call(host: "Host", payload: "dict[str, Any]") -> None:
    """Save what a call changed. If that fails, the next hook finds the marker and says so."""
    own = _of_agent(markers.every(), host.session(payload), _agent(payload))
    call = markers.key(_call_id(payload))
    _finish([marker for marker in own if marker.step == call], _WAIT_SECONDS)


def at_event(host: "Host", event: str, payload: "dict[str, Any]", root: str) -> str:
    """Save what a session's event calls for. Returns why that failed, if it is known to have."""
    session = host.session(payload)
    agent = _agent(payload)
    if event == "SessionStart":
        _save_later(root, model.SESSION_START, session)
    elif event == "UserPromptSubmit" and not agent:
        if host.is_from_person(str(payload.get("prompt"))):
            _drop_denied_edits(session)
            _save_later(root, model.PROMPT, session)
    elif event in ("Stop", "SubagentStop"):
        # The host may exit next, and kill the hook that would have saved the last call.
        return _finish(_of_agent(markers.every(), session, agent), _WAIT_SECONDS)
    elif event == "SessionEnd":
        own = [marker for marker in markers.every() if marker.session == markers.key(session)]
        _finish(own, _END_WAIT_SECONDS)
    return ""


def not_covered(problem: str) -> str:
    """Return the line that tells the person of a save that failed."""
    from ratchet.files.text import one_line

    return one_line(f"[ratchet] `ratchet undo` may not cover this step: {problem}")


def _call_step(host: "Host", payload: "dict[str, Any]", reach: "Reach") -> "MarkedStep":
    return {
        "root": reach.root,
        "session": host.session(payload),
        "agent": _agent(payload),
        "id": _call_id(payload),
        "kind": model.CALL,
        "summary": reach.summary[:_SUMMARY_LENGTH],
        "whole": reach.is_whole,
        "files": reach.files,
    }


def _agent(payload: "dict[str, Any]") -> str:
    return str(payload.get("agent_id") or "")


def _call_id(payload: "dict[str, Any]") -> str:
    """Return a call's id. Copilot CLI and Gemini CLI give none, so its input stands for one."""
    return str(payload.get("tool_use_id") or fast_startup.dumps(payload.get("tool_input")))


def _of_agent(found: "list[Marker]", session: str, agent: str) -> "list[Marker]":
    owner = (markers.key(session), markers.key(agent))
    return [marker for marker in found if (marker.session, marker.agent) == owner]


def _drop_denied_edits(session: str) -> None:
    """Remove the markers of edits that are still open at a prompt, since they were denied.

    A command may instead have been interrupted half-way, so its marker stays.
    """
    for marker in _of_agent(markers.every(), session, ""):
        step = marker.step_if_there()
        if step and not step["whole"] and marker.state != markers.DONE:
            marker.remove()


def _save_later(root: str, kind: str, session: str) -> None:
    """Start a save and do not wait. A call that comes too soon finds the marker."""
    step: MarkedStep = {
        "root": root,
        "session": session,
        "agent": "",
        "id": os.urandom(8).hex(),
        "kind": kind,
        "summary": "",
        "whole": True,
        "files": [],
    }
    markers.leave(step, markers.DONE)
    _attempt(lambda: _settle([root]), 0)


def _finish(ended: "list[Marker]", wait: float) -> str:
    if not ended:
        return ""
    for marker in ended:
        marker.finish()
    steps = [marker.step_if_there() for marker in ended]
    roots = sorted({step["root"] for step in steps if step})
    return _attempt(lambda: _settle(roots), wait)


def _settle(roots: list[str]) -> str:
    from ratchet.undo import settling

    for root in roots:
        settling.settle(root, wait=_BACKGROUND_LOCK_SECONDS)
    return ""


def _attempt(save: "Callable[[], str]", wait: float) -> str:
    """Run a save that may outlast the hook. Returns its problem, if it has one."""
    from ratchet.hook import background

    def reporting() -> str:
        try:
            return save()
        except Exception as error:
            return describe_failure(error)

    problem = background.run(reporting, wait=max(wait, 0))
    if problem is None:
        return "the checkpoint took more than two seconds. It is still being saved."
    return problem


def describe_failure(error: Exception) -> str:
    """Return why a save failed, and log it if it is a fault of ratchet's."""
    from ratchet import errorlog
    from ratchet.errors import RatchetError

    if isinstance(error, RatchetError):
        return str(error)
    if isinstance(error, OSError):
        return f"no checkpoint could be saved ({error.strerror}). Run `ratchet doctor`."
    errorlog.record("saving a checkpoint", error)
    return f"no checkpoint could be saved. See {errorlog.path()}."

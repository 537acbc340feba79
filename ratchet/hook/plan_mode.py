"""The hook that follows the person's approval of a plan in Claude Code's plan mode."""

from ratchet import store
from ratchet.board import approved_plans
from ratchet.board.reminders import ids
from ratchet.hosts.host import Reply
from ratchet.store.connection import StoreError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from ratchet.board.caller import Caller

_LOCK_WAIT_SECONDS = 5.0
_TITLE_WIDTH = 72


def keep_plan(
    caller: "Caller", payload: "dict[str, Any]", begin: "Callable[[store.Db], None]"
) -> Reply | None:
    """Keep the plan on the session's task, or else tell the agent how to.

    `begin` is what every session hook does first in its transaction.
    """
    text = approved_plans.redact_and_trim(_approved_text(payload))
    if not text:
        return None
    try:
        with store.writing(wait=_LOCK_WAIT_SECONDS, upgrade=False) as db:
            begin(db)
            held = approved_plans.candidates(db, caller)
            if len(held) == 1:
                caller.record(db, "task.planned", held[0], text=text)
    except StoreError:
        # The command waits longer for a lock, and names any other trouble with the board.
        approved_plans.save(caller.session, text)
        return _say(f"The board could not take the approved plan just now. {_commands(text)}")
    if len(held) == 1:
        approved_plans.forget(caller.session)
        return _say(f"The approved plan is kept on {held[0].id}.")
    approved_plans.save(caller.session, text)
    if not held:
        return _say(f"You hold no task, so the approved plan is on none yet. {_commands(text)}")
    return _say(
        f"You hold {ids(held)}. "
        "Keep the approved plan on the one that it is for: `ratchet task plan ID`."
    )


def _approved_text(payload: "dict[str, Any]") -> str:
    """Return the plan, unless it is a subagent's, which covers only a part of the work."""
    response = payload.get("tool_response")
    if not isinstance(response, dict) or response.get("isAgent") or payload.get("agent_id"):
        return ""
    text = response.get("plan")
    if isinstance(text, str):
        return text.strip()
    return ""


def _commands(text: str) -> str:
    return (
        f"Run `ratchet task new '{_title(text)}' --claim --plan`, "
        "or `ratchet task plan ID` if it is for a task that exists."
    )


def _title(text: str) -> str:
    """Return the plan's first line, with only the characters that any shell reads as text."""
    first_line = text.partition("\n")[0][: 2 * _TITLE_WIDTH]
    safe = "".join(char for char in first_line if char.isalnum() or char in " \t.,:/_-")
    title = " ".join(safe.split()).lstrip(" -")
    return title[:_TITLE_WIDTH].strip() or "Carry out the approved plan"


def _say(line: str) -> Reply:
    return Reply(context=f"[ratchet] {line}")

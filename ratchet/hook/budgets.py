"""Holding a session to its budgets: a warning at 80%, and a question before each call at 100%.

This reads one small file. What has been spent is left to `budget_check`.
"""

from ratchet import mailbox, session_budgets
from ratchet.hook import budget_check
from ratchet.hosts.host import Reply

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ratchet.guard.call import Call
    from ratchet.session_budgets import Budget


def before_call(call: "Call", reply: Reply) -> None:
    """Add to the guard's reply what the session's budgets have to say about a call."""
    budgets = session_budgets.read(call.session, call.config.usage.session_budget)
    if not budgets:
        return
    used_up = next((budget for budget in budgets if budget.is_used_up), None)
    if used_up and not reply.deny:
        _ask(call, used_up, reply)
    if not (reply.deny or reply.ask):  # With a stop, some hosts pass on only the reason.
        for budget in budgets:
            _warn(call.session, budget, reply)
    budget_check.start_if_due(call.session, call.repo, call.config)


def _warn(session: str, budget: "Budget", reply: Reply) -> None:
    """Tell the agent and the person, once, that a budget runs low or cannot be kept."""
    if budget.has_unpriced and session_budgets.is_news(session, budget, "unpriced"):
        line = (
            f"[ratchet] Not all of what {_name(budget)} costs can be known, so its budget may be "
            "passed unnoticed. `ratchet usage` shows what is counted."
        )
        reply.add_notice(line)
        mailbox.post(session, line)
    if budget.is_low and not budget.is_used_up and session_budgets.is_news(session, budget, "low"):
        line = f"[ratchet] The budget runs low: {_name(budget)} has spent {budget.use}."
        reply.add_notice(f"{line} {_remedy(budget)}")
        mailbox.post(session, f"{line} Finish what matters most, and get ready to hand off.")


def _ask(call: "Call", budget: "Budget", reply: Reply) -> None:
    from ratchet.guard import handing_off

    if handing_off.is_handoff(call):
        return
    steps = "Commit your work, and tell the owner where it stands."
    if budget.task:
        steps = f"Commit your work, and run `ratchet task handoff {budget.task} TEXT`."
    line = (
        f"[ratchet budget] The budget is used up: {_name(budget)} has spent {budget.use}. "
        f"{steps} Any other call needs the owner's approval."
    )
    reply.ask = f"{reply.ask} {line}".lstrip()
    reply.add_notice(f"[ratchet] {_remedy(budget)}")
    # The reason for a question is shown to the person, but not to the model. A subagent shares
    # the session's id, so each kind of agent is told for itself.
    if session_budgets.is_news(call.session, budget, f"used up {call.agent}"):
        reply.context = f"{reply.context}\n{line}".lstrip()


def _name(budget: "Budget") -> str:
    return budget.task or "this session"


def _remedy(budget: "Budget") -> str:
    from ratchet.board.budgets import raise_command

    return f"For the owner: `{raise_command(budget)}` raises it."

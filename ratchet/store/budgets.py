"""The budgets of tasks and sessions, and the last spend that was recorded against each."""

from ratchet import session_budgets
from ratchet.session_budgets import Budget
from ratchet.store import sessions, tasks
from ratchet.store.connection import Db

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ratchet.store import kinds

_COLUMNS = "subject, usd, coalesce(spent, 0), coalesce(has_unpriced, 0)"


def get(db: Db, subject: str) -> Budget | None:
    rows = db.rows(f"SELECT {_COLUMNS} FROM budgets WHERE subject = ?", (subject,))
    if not rows:
        return None
    return Budget(*rows[0])


def of_session(db: Db, session: str) -> list[Budget]:
    """Return what is stored for a session and for the tasks that it has in progress."""
    held = tasks.held_by(db, session)
    subjects = [task.id for task in held if task.budget and task.status == "in_progress"]
    found = [get(db, subject) for subject in (*subjects, sessions.subject(session))]
    return [budget for budget in found if budget]


def with_spend(db: Db) -> list[tuple[Budget, str]]:
    """Return the budgets, in any repo, that have a recorded spend, each with the time of that."""
    rows = db.rows(f"SELECT checked_at, {_COLUMNS} FROM budgets WHERE checked_at > ''")
    return [(Budget(*row), at) for at, *row in rows]


def publish(db: Db, session: str) -> None:
    """Bring a session's file up to date."""
    session_budgets.write(session, of_session(db, session))


def fold(db: Db, event: "kinds.BudgetSet | kinds.BudgetSpent") -> None:
    db.run("INSERT INTO budgets (subject) VALUES (?) ON CONFLICT DO NOTHING", (event.subject,))
    if event.kind == "budget.set":
        db.run("UPDATE budgets SET usd = ? WHERE subject = ?", (event.data["usd"], event.subject))
        return
    data = event.data
    db.run(
        "UPDATE budgets SET spent = ?, has_unpriced = ?, checked_at = ? WHERE subject = ?",
        (data["spent"], data["has_unpriced"], event.at, event.subject),
    )

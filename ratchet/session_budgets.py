"""The budgets that bind each session, in a small file for the guard to read.

The guard never opens the database, so the store rewrites a session's file whenever one of its
budgets or tasks changes. A session with no budget has no file.
"""

import os

from ratchet import fast_startup, home

FOLDER = "budgets"
WARNING_SHARE = 0.8


class Budget:
    """A limit in US dollars on a task or a session, and what is known to be spent of it.

    `subject` is as in the log: `T-0001` or `session/<id>`. A `limit` of 0 is no limit, and one of
    None leaves it to `usage.session_budget`. `has_unpriced` says that `spent` leaves a part out.
    """

    __slots__ = ("has_unpriced", "limit", "spent", "subject")

    def __init__(
        self, subject: str, limit: float | None, spent: float = 0, has_unpriced: bool = False
    ) -> None:
        self.subject = subject
        self.limit = limit
        self.spent = spent
        self.has_unpriced = bool(has_unpriced)

    @property
    def task(self) -> str | None:
        """Return the task's id, or None for the budget of a session."""
        if self.subject.startswith("T-"):
            return self.subject
        return None

    @property
    def is_low(self) -> bool:
        return self._has_spent(WARNING_SHARE)

    @property
    def is_used_up(self) -> bool:
        return self._has_spent(1)

    @property
    def use(self) -> str:
        """Return how much is spent, as in `$4.10 of its $5.00 budget`."""
        known = f"{dollars(self.spent)} of its {dollars(self.limit or 0)} budget"
        if self.has_unpriced:
            return f"{known}, and more whose cost is not known"
        return known

    @property
    def suggested_limit(self) -> int:
        """Return a limit to offer the owner: twice the present one or the spend, in dollars."""
        return max(1, round(2 * max(self.limit or 0, self.spent)))

    def _has_spent(self, share: float) -> bool:
        if not self.limit:
            return False
        return round(self.spent / self.limit, 9) >= share


def dollars(amount: float) -> str:
    return f"${amount:,.2f}"


def read(session: str, session_budget: float) -> list[Budget]:
    """Return the budgets that bind a session. `session_budget` is the one in the config."""
    try:
        rows = fast_startup.loads(home.read(FOLDER, home.session_file(session)).decode() or "[]")
        stored = [Budget(*row) for row in rows]
    except (ValueError, TypeError):
        stored = []  # The session's next prompt writes the file again.
    return in_force(session, stored, session_budget)


def in_force(session: str, stored: list[Budget], session_budget: float) -> list[Budget]:
    """Return the budgets that have a limit, once the config's is given to a session with none."""
    if all(budget.task for budget in stored):
        stored = [*stored, Budget(f"session/{session}", None)]
    for budget in stored:
        if budget.limit is None:
            budget.limit = session_budget
    return [budget for budget in stored if budget.limit]


def write(session: str, budgets: list[Budget]) -> None:
    name = home.session_file(session)
    if not budgets:
        home.remove(FOLDER, name)
        return
    rows = [[each.subject, each.limit, each.spent, each.has_unpriced] for each in budgets]
    data = fast_startup.dumps(rows).encode()
    if data != home.read(FOLDER, name):
        home.write(FOLDER, name, data=data)


def is_news(session: str, budget: Budget, topic: str) -> bool:
    """Return True the first time that a session asks about a topic, for each limit of a budget."""
    key = fast_startup.fingerprint(
        fast_startup.dumps([session, budget.subject, budget.limit, topic]).encode()
    )
    path = os.path.join(home.make_folder(FOLDER), f"told-{key}")
    try:
        with open(path, "xb"):  # Of parallel calls, only one creates it.
            return True
    except FileExistsError:
        return False

"""Signs that a new plan describes work which somebody has already begun."""

import re
from functools import cached_property

from ratchet.delivery.backend import Backend
from ratchet.delivery.model import PLANNING_BRANCH, number_on
from ratchet.delivery.plans.plan import Plan


class ExistingWork:
    """The branches and open changes. They are asked for once, and only if a plan is new."""

    def __init__(self, backend: Backend) -> None:
        self._backend = backend

    def like(self, plan: Plan) -> str | None:
        names = [_words(plan.slug), _words(re.sub(r"^\d+-", "", plan.slug)), _words(plan.title)]
        for words, called in self._named:
            if any(_matches(name, words) for name in names):
                return called
        return None

    @cached_property
    def _named(self) -> list[tuple[str, str]]:
        """Return each name's words, with a label for messages that holds no outsider's text."""
        main = self._backend.caller.config.repo.default_branch
        named = []
        for branch in sorted(self._backend.branches()):
            if branch != main and number_on(branch) is None and not branch.startswith("ratchet/"):
                names = (branch, branch.rpartition("/")[2])
                named += [(_words(name), f"the branch {branch}") for name in names]
        for change in self._backend.open_changes():
            if change.branch != PLANNING_BRANCH:
                names = (change.title, change.branch.rpartition("/")[2])
                named += [(_words(name), f"the open change #{change.number}") for name in names]
        return named


def _words(name: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", name.casefold()))


def _matches(name: str, words: str) -> bool:
    if " " in name:
        return f" {name} " in f" {words} "
    # One word, such as `api`, turns up inside too many unrelated names.
    return bool(name) and name == words

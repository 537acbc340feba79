"""A repo with a queue, and the people around it. Tests that take `desk` run on both backends."""

import json

from ratchet.board.caller import TERMINAL, Caller
from ratchet.delivery import backends
from ratchet.delivery.model import ItemText
from ratchet.vcs import checkout
from tests.support.board import start
from tests.support.repo import Repo
from tests.support.run import ok, ratchet

GATES = """\
| Order | Gate | Command | Pass condition |
|---|---|---|---|
| 1 | unbroken | `test ! -e broken` | exit 0 |
"""


def plan_text(title, *, criteria=("it works",), **front):
    keys = {"title": title, "priority": "medium", "blocked_by": [], "estimated_lines": 10} | front
    lines = [
        f"{key}: {'[' + ', '.join(value) + ']' if isinstance(value, list) else value}"
        for key, value in keys.items()
    ]
    boxes = "".join(f"- [ ] {criterion}\n" for criterion in criteria)
    section = f"\n## Acceptance criteria\n\n{boxes}" if criteria else ""
    return "---\n" + "\n".join(lines) + f"\n---\n\nWhy it matters.\n{section}"


class Desk:
    """What is the same on both backends."""

    def __init__(self, repo):
        self.repo = repo

    @property
    def backend(self):
        return backends.for_caller(Caller(checkout.find(str(self.repo.path)), TERMINAL))

    def add(self, title="Port the parser", *, priority="medium", labels=(), after=(), state=None):
        """An item that has no plan file. Returns its number."""
        body = "## Acceptance criteria\n\n- [ ] it works\n"
        body += "".join(f"\nBlocked by #{number}" for number in after)
        backend = self.backend
        item = backend.create(ItemText(title, body.strip(), priority, tuple(labels)))
        backend.set_state(item, state or ("blocked" if after else "ready"))
        return item.number

    def state(self, number):
        return self.backend.item(number).state

    def deliver(self, *args, code=0, **options):
        """The one JSON line of an item command."""
        ran = ratchet("deliver", *args, **{"cwd": self.repo.path} | options)
        assert (ran.code, ran.out.count("\n")) == (code, 1), ran
        return json.loads(ran.out)

    def start(self, number, owner="ann", **options):
        return Repo(
            self.deliver("start", "--issue", number, "--owner", owner, **options)["worktree"]
        )

    def submit(self, number, **options):
        body = self.repo.path.parent / f"body-{number}.md"
        body.write_text(f"Closes #{number}\n\nWhat was done.\n")
        return self.deliver("submit", "--issue", number, "--body-file", body, **options)

    def submitted(self, number, files=None, owner="ann"):
        """Take an item as far as review. Returns its worktree."""
        worktree = self.start(number, owner)
        worktree.commit(files or {f"item-{number}.txt": "done\n"})
        self.tick(number)
        self.submit(number)
        return worktree

    def finish(self, number, files=None):
        """Take an item all the way to merged."""
        self.submitted(number, files)
        self.approve(number)
        self.pass_checks(number)
        ok("deliver", "merge", cwd=self.repo.path)
        assert self.state(number) == "closed"


class LocalDesk(Desk):
    name = "local"

    def __init__(self, repo):
        super().__init__(repo)
        self.push({"GATES.md": GATES})

    def push(self, files):
        """Put files on main."""
        self.repo.commit(files)

    def on_main(self, name):
        """A file's text on main, stripped; empty if it is not there."""
        return self.repo.git("show", f"main:{name}", check=False)

    def tick(self, number):
        total = len(ok("task", "show", number, "--json", cwd=self.repo.path).json["checklist"])
        ok("task", "check", number, *range(1, total + 1), cwd=self.repo.path)

    def approve(self, number, by="maintainer"):
        """`by` is `maintainer`, `bot` (has write access, but is no person) or `outsider`."""
        self._review(number, "approve", "Good.", by)

    def reject(self, number, text="Handle the empty file.", by="maintainer"):
        self._review(number, "changes", text, by)

    def pass_checks(self, number):
        """Submit has run them."""

    def _review(self, number, verdict, text, by):
        if by == "bot":
            start("bot", cwd=self.repo.path)
        flags = ["--as-owner"] if by == "maintainer" else []
        env = {} if by == "maintainer" else {"RATCHET_SESSION_ID": by}
        ratchet("task", "review", number, verdict, text, *flags, cwd=self.repo.path, env=env)

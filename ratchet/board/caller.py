"""Who is acting, and on which repo's board."""

import os

from ratchet import config, hosts, pending
from ratchet.board import identity, inputs
from ratchet.errors import RatchetError
from ratchet.store import events, kinds, tasks

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ratchet.store import Db
    from ratchet.store.tasks import Task
    from ratchet.vcs.checkout import Checkout

# The writer outside any session. Its claims never expire, and it has no special authority.
TERMINAL = "terminal"


def of_command(
    checkout: "Checkout", command: str, task_id: str | None, named: str | None
) -> "Caller":
    """Return who runs a command such as `task note`. `named` is the value of `--session`."""
    recognise_repo(checkout)
    note_root_commit(checkout)
    own, is_certain = _session_of_shell()
    task = pending.task_key(task_id)
    call = pending.take(command, task, repo=checkout.main, session=own)
    if call is None and not is_certain:
        call = pending.take(command, task, repo=checkout.main, session=None)
    if call and call.session:
        own = call.session
    if not own:
        own = TERMINAL
    if named is None:
        named = own
    session = inputs.session_id(named)
    caller = Caller(checkout, session)
    if call and call.agent:
        caller.agent = call.agent
    caller.pending = call
    caller.is_borrowed = session != own
    return caller


def _session_of_shell() -> tuple[str | None, bool]:
    """Return the session id in the environment, and False if it may be only a subagent's."""
    exported = os.environ.get("RATCHET_SESSION_ID")
    if exported:
        return exported, True
    for host in hosts.of_shell():
        found = os.environ.get(host.session_variable)
        if found:
            return found, host.subagents_share_session_variable
    return None, True


def of_owner(checkout: "Checkout") -> "Caller":
    """Return the owner as a caller. Call this only once it is proved who is asking."""
    caller = Caller(checkout, TERMINAL)
    caller.is_owner = True
    return caller


class Caller:
    """Someone who acts on a board. It is the owner only if whoever made it sets `is_owner`."""

    __slots__ = (
        "_config", "agent", "checkout", "is_borrowed", "is_owner", "pending", "repo", "session",
    )  # fmt: skip

    def __init__(
        self,
        checkout: "Checkout",
        session: str,
        *,
        agent: str | None = None,
        settings: config.Config | None = None,
    ) -> None:
        recognise_repo(checkout)
        self.checkout = checkout
        self.repo = checkout.main
        self.session = session
        self.agent = agent
        self.pending: pending.PendingCall | None = None
        self.is_borrowed = False
        self.is_owner = False
        self._config = settings

    @property
    def is_at_terminal(self) -> bool:
        """Return whether this is the owner, outside any session."""
        return self.is_owner and self.session == TERMINAL

    def require_owner(self, action: str) -> None:
        """Refuse anyone but the owner. `action` is what was asked for, such as `pass --x`."""
        if not self.is_owner:
            raise RatchetError(
                f"Only the owner may {action}, and an agent has just asked for this command. "
                "The owner can now run it in their own terminal."
            )

    @property
    def config(self) -> config.Config:
        if self._config is None:
            self._config = config.load(self.repo)
        return self._config

    def task(self, db: "Db", typed_id: str) -> "Task":
        """Return the task with this id. Refuse one that is missing or on another repo's board."""
        task_id = inputs.task_id(typed_id)
        task = tasks.get(db, task_id)
        if task is None:
            raise RatchetError(f"There is no task {task_id}. See `ratchet task list`.")
        if task.repo != self.repo:
            if os.path.isdir(task.repo):
                raise RatchetError(f"{task_id} belongs to {task.repo}. Run the command there.")
            raise RatchetError(
                f"{task_id} belongs to {task.repo}, which is gone. If this is a clone of that "
                "repo, give that path to `ratchet repo relink`."
            )
        return task

    def task_to_change(self, db: "Db", typed_id: str) -> "Task":
        """Return the task with this id, as `task` does, but refuse an archived one."""
        task = self.task(db, typed_id)
        if task.archived:
            raise RatchetError(f"{task.id} is archived. Run `ratchet task restore {task.id}`.")
        return task

    @kinds.task_writer
    def record(self, db: "Db", kind: str, task: "Task", /, **data: object) -> None:
        """Append a fact about a task."""
        self.append_unchecked(db, kind, task.repo, task.id, data)

    def append_unchecked(self, db: "Db", kind: str, repo: str, subject: str, data: object) -> None:
        """Append a fact in this caller's name. `events.append_unchecked` says who may."""
        events.append_unchecked(
            db,
            repo=repo,
            subject=subject,
            kind=kind,
            session=self.session,
            agent=self.agent,
            data=data,
        )

    append = kinds.caller_writer(append_unchecked)

    def bind_checkout(self, db: "Db", task: "Task") -> None:
        """Bind a task that has no worktree yet to the linked worktree that the caller is in."""
        if task.worktree is None and self.checkout.root != self.repo:
            self.record(db, "task.bound", task, worktree=self.checkout.root)


def recognise_repo(repo: "Checkout") -> None:
    """Make sure that the board under the repo's path is its own. This is usually two reads."""
    known = identity.load(identity.id_of(repo))
    if known is None or not known.is_at(repo):
        from ratchet.board import relocation

        relocation.settle(repo)


def note_root_commit(repo: "Checkout") -> None:
    """Record the commit that identifies a later clone of this repo. This starts git only once."""
    known = identity.load(identity.id_of(repo))
    if known and known.root_commit is None and known.is_at(repo) and repo.head():
        from ratchet.board import relocation

        relocation.save_root_commit(repo)

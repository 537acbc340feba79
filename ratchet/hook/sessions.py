"""The session hooks: each turns a payload into one transaction on the board."""

import os

from ratchet import clock, home, store
from ratchet.board import deferred, inputs, lifecycle, registry, reminders
from ratchet.board.caller import TERMINAL, Caller, note_root_commit
from ratchet.hook import accounting
from ratchet.hosts import environment
from ratchet.hosts.host import Reply
from ratchet.store import events, records, repos

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from ratchet.config import Config
    from ratchet.hosts.host import Host
    from ratchet.store.tasks import Task
    from ratchet.vcs.checkout import Checkout

_RUNTIME_WAIT_SECONDS = 20
_LOCK_WAIT_SECONDS = 5.0
# The host kills SessionEnd after 1.5 s, and a transaction can wait three times: to read the
# schema, to begin and to commit. If it gives up, the end is recorded later.
_END_LOCK_WAIT_SECONDS = 0.3
_BUSY = "[ratchet] The board was too busy to be read. Run `ratchet status` to see the work."
_FINISHED = ("completed", "failed", "killed", "stopped", "cancelled")


class _HookCall:
    """One run of a session hook: its payload, and the session that it is about."""

    __slots__ = ("at", "caller", "earlier", "host", "payload", "seen", "unrecorded")

    def __init__(
        self, host: "Host", payload: "dict[str, Any]", repo: "Checkout", config: "Config"
    ) -> None:
        self.at = clock.now()
        self.earlier = deferred.waiting()
        self.host = host
        self.unrecorded: list[Task] = []
        self.payload = payload
        host_session = self.text("session_id")
        session = environment.chosen_id() or host_session
        if session in ("", TERMINAL):
            raise ValueError("the payload names no session")
        self.caller = Caller(repo, inputs.session_id(session), settings=config)
        path = self.text("transcript_path") or None
        mode = environment.chosen_mode()
        if mode is None:
            mode = "headless" if host.is_headless(path) else "interactive"
        self.seen = registry.SessionInfo(
            host=host.name,
            host_session=host_session,
            folder=self.text("cwd") or repo.root,
            transcript=path,
            pid=host.pid(),
            mode=mode,
            launcher=environment.launcher(),
        )

    def text(self, key: str) -> str:
        """Return a payload's field in a form that is safe to store; empty if it is not text."""
        value = self.payload.get(key)
        if not isinstance(value, str):
            return ""
        return value[:4096].replace("\0", "").encode(errors="replace").decode()

    def is_by_person(self) -> bool:
        return self.host.is_from_person(self.text("prompt")) and not self.text("agent_id")

    def begin(self, db: store.Db) -> None:
        """Record what earlier hooks had to defer, and settle whose call this is."""
        deferred.record(db, self.earlier)
        registry.settle_identity(db, self.caller, self.seen)

    def defer(self, step: str, detail: str | bool) -> None:
        deferred.keep(step, self.caller, self.seen, self.at, detail)


def handle(
    host: "Host", event: str, payload: "dict[str, Any]", repo: "Checkout", config: "Config"
) -> Reply | None:
    """Record a session's event on the board, and return the hook's reply if there is one."""
    if event == "PlanApproved":
        from ratchet.hook import plan_mode

        call = _HookCall(host, payload, repo, config)
        return plan_mode.keep_plan(call.caller, payload, call.begin)
    if event != "SessionStart" and event not in _HANDLERS:
        return None
    ending = event == "SessionEnd"
    if ending and not store.exists():
        return None  # With no database there is nothing to end, and no time to create one.
    call = _HookCall(host, payload, repo, config)
    reply = _start(call) if event == "SessionStart" else _record(event, call)
    if event in accounting.EVENTS:
        accounting.start(call.caller, call.seen.transcript, is_ending=ending)
    return reply


def _record(event: str, call: _HookCall) -> Reply | None:
    wait = _LOCK_WAIT_SECONDS
    if event == "SessionEnd":
        wait = _END_LOCK_WAIT_SECONDS
    try:
        with store.writing(wait=wait, upgrade=False) as db:
            call.begin(db)
            reply = _HANDLERS[event](db, call)
    except store.Locked:
        if not _keep_for_later(event, call):
            raise
        return None
    except store.OldSchema:
        # Ratchet was updated under this session. The next command or session start upgrades.
        _keep_for_later(event, call)
        return None
    except store.NeedsRuntime:
        from ratchet import runtime

        if runtime.activate():
            raise
        return None  # Set-up is not finished, and session start has said so.
    deferred.forget(call.earlier)
    if call.unrecorded:
        return _refuse_stop(call) or reply
    return reply


def _keep_for_later(event: str, call: _HookCall) -> bool:
    """Defer a prompt or an end that cannot be recorded now. Returns False for any other event."""
    if event == "SessionEnd":
        call.defer("end", call.text("reason"))
        return True
    if event == "UserPromptSubmit":
        call.defer("prompt", call.is_by_person())
        return True
    return False


def _start(call: _HookCall) -> Reply | None:
    from ratchet.board import briefing, unmerged

    notice = ""
    stale_map = _stale_map(call.caller.checkout)
    try:
        notice = _prepare_runtime()
        waiting = unmerged.find_if_cached(call.caller)  # Before the lock, as it may start git.
        with store.writing(upgrade=True) as db:
            call.begin(db)
            pending = lifecycle.start(db, call.caller, call.seen, call.text("source"))
            pending.unmerged = waiting
            objective, _ = records.locked_objective(db, call.caller.repo) or ("", False)
            # Composed before the commit: tasks are freed only if the briefing can show them.
            text = briefing.compose(call.caller, pending, stale_map, objective)
            may_have_lost_board = _may_have_lost_board(db, call.caller.repo)
        deferred.forget(call.earlier)
        if may_have_lost_board:
            text += _lost_board_line(call.caller.checkout)
    except store.Locked:
        call.defer("start", call.text("source"))
        text = _BUSY
    except store.NeedsRuntime:
        if notice:
            return Reply(notice=notice)
        return None
    finally:
        advice = call.host.prepare_shell(call.caller.session, call.seen.host_session)
    for line in (home.take_notice(), call.caller.config.override_notice()):
        if line:
            notice = f"{notice}\n[ratchet] {line}".lstrip()
    head, newline, rest = text.partition("\n")
    text = " · ".join([head, *advice]) + newline + rest
    return Reply(context=text[: briefing.MAX_CHARACTERS], notice=notice)


def _may_have_lost_board(db: store.Db, repo: str) -> bool:
    """Return whether the repo has no tasks and a folder that had some is gone. This is cheap."""
    if repos.has_tasks(db, repo):
        return False
    return not all(map(os.path.isdir, repos.with_tasks(db)))


def _lost_board_line(checkout: "Checkout") -> str:
    from ratchet.board.repos import lost_board_hint

    note_root_commit(checkout)
    hint = lost_board_hint(checkout, likely_only=True)
    if hint:
        return f"\n{hint}"
    return ""


def _stale_map(checkout: "Checkout") -> str:
    if not os.path.exists(os.path.join(checkout.root, ".ratchet", "map.md")):
        return ""  # Spares the import.
    from ratchet.repomap import stamp

    return stamp.stale_line(checkout)


def _prepare_runtime() -> str:
    """Build the runtime if it is missing. Returns a line for the user, if one is due."""
    from ratchet import runtime

    if runtime.activate():
        return ""
    from ratchet.runtime import build

    line = build.build_for_hook(wait=_RUNTIME_WAIT_SECONDS)
    if line and not runtime.activate():
        return f"[ratchet] {line}"
    return ""


def _prompt(db: store.Db, call: _HookCall) -> Reply | None:
    by_person = call.is_by_person()
    lost = []
    if by_person:
        lost = lifecycle.newly_lost(db, call.caller)
    held = lifecycle.prompt(db, call.caller, call.seen, by_person=by_person)
    # The prompt has just taken back those that nobody else claimed or moved.
    taken_back = {task.id for task in held}
    lines = [reminders.lost_line(task) for task in lost if task.id not in taken_back]
    if held:
        lines.append(reminders.prompt_line(held))
    if lines:
        return Reply(context="\n".join(lines))
    return None


def _stop(db: store.Db, call: _HookCall) -> Reply | None:
    unrecorded = lifecycle.stop(db, call.caller, call.seen)
    is_waiting = _has_background_work(call.payload.get("background_tasks"))
    if not (is_waiting or call.payload.get("stop_hook_active")):
        call.unrecorded = unrecorded
    _, is_dirty = records.locked_objective(db, call.caller.repo) or ("", False)
    if is_dirty:
        return Reply(notice=reminders.UNCOMPILED)
    return None


def _refuse_stop(call: _HookCall) -> Reply | None:
    """Ask for a handoff, unless the turn changed nothing."""
    from ratchet.hook import turn

    # Following a command can start git, so this is done with no transaction open.
    if turn.only_read(call.host.calls_of_turn(call.payload), call.seen.folder):
        return None
    with store.writing(wait=_LOCK_WAIT_SECONDS, upgrade=False) as db:
        lifecycle.refuse_stop(db, call.caller, call.unrecorded)
    return Reply(keep_working=reminders.stop_refusal(call.unrecorded))


def _has_background_work(jobs: object) -> bool:
    return isinstance(jobs, list) and any(
        not isinstance(job, dict) or job.get("status") not in _FINISHED for job in jobs
    )


def _subagent_start(db: store.Db, call: _HookCall) -> Reply | None:
    call.caller.agent = call.text("agent_id") or None
    if call.caller.agent is None:
        lifecycle.signal(db, call.caller, call.seen, "subagent")
        return None
    task = lifecycle.start_subagent(db, call.caller, call.seen, call.text("agent_type"))
    if task is None:
        return None
    brief = reminders.subagent_line(task)
    if task.status == "review":
        brief += reminders.review_flags(events.about(db, task.repo, task.id))
    return Reply(context=brief)


def _subagent_stop(db: store.Db, call: _HookCall) -> None:
    agent = call.text("agent_id")
    role = call.text("agent_type")
    if agent and role:
        call.caller.agent = agent
        path = call.text("agent_transcript_path") or None
        lifecycle.stop_subagent(db, call.caller, call.seen, role, path)
    else:  # Compaction ends with this event too, for an agent that has no type and never started.
        _compact(db, call)


def _compact(db: store.Db, call: _HookCall) -> None:
    lifecycle.signal(db, call.caller, call.seen, "compact")


def _notification(db: store.Db, call: _HookCall) -> None:
    if call.text("notification_type") == "permission_prompt":
        from ratchet.board import waiting

        lifecycle.signal(db, call.caller, call.seen, waiting.CAUSE)


def _end(db: store.Db, call: _HookCall) -> None:
    lifecycle.end(db, call.caller, call.seen, call.text("reason"))


_HANDLERS: "dict[str, Callable[[store.Db, _HookCall], Reply | None]]" = {
    "UserPromptSubmit": _prompt,
    "Stop": _stop,
    "SubagentStart": _subagent_start,
    "SubagentStop": _subagent_stop,
    "PreCompact": _compact,
    "Notification": _notification,
    "SessionEnd": _end,
}

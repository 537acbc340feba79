"""The herd's workers: starting one on an item, seeing it end, and recording what it spent."""

import os
import secrets
import time
from collections.abc import Callable, Container
from contextlib import ExitStack

from ratchet.board.caller import Caller
from ratchet.delivery import feedback, machine
from ratchet.delivery.backend import Backend
from ratchet.delivery.herd.agents import board_sessions, logs
from ratchet.delivery.herd.agents.launcher import AgentExit, Agents
from ratchet.delivery.herd.journal import Ending, HerdJournal
from ratchet.delivery.herd.limits import task_budgets
from ratchet.delivery.herd.limits.run_limits import WatchedAgent
from ratchet.delivery.herd.settings import HerdSettings
from ratchet.delivery.herd.work import briefing
from ratchet.delivery.herd.work.judging import WorkerStart
from ratchet.delivery.model import HERD_PREFIX, Item
from ratchet.errors import RatchetError
from ratchet.worker import leftovers, program

_CHECK_SECONDS = 0.1


class LaunchFailed(RatchetError):
    """The adapter's program could not be started."""


class Workers:
    def __init__(
        self, backend: Backend, settings: HerdSettings, journal: HerdJournal, agents: Agents
    ) -> None:
        self._agents = agents
        self._backend = backend
        self._repo = backend.caller.repo
        self._settings = settings
        self._journal = journal
        self._live: dict[int, WatchedAgent] = {}
        self._registered: set[WatchedAgent] = set()
        self.launched: set[int] = set()
        self.just_ended: set[int] = set()
        """Items whose worker has ended, and which have not been judged since."""

    def __len__(self) -> int:
        return len(self._live)

    def recover(self) -> None:
        """End and record the workers that the last herd left."""
        tracks = [track for track in self._journal.tracks.values() if track.is_running]
        alive = [track for track in tracks if leftovers.is_alive(track.worker)]
        leftovers.end([track.worker for track in alive])
        for track in tracks:
            if track in alive:
                self._journal.add("worker-kill", track.number, reason="interrupted")
            self._record_exit(track.number, self._agents.recover(track.worker))

    def launch(self, item: Item, start: WorkerStart, name: str) -> None:
        """Brief a worker on an item, start it with the adapter `name`, and record the launch."""
        track = self._journal.tracks.get(item.number)
        adapter = self._settings.adapters[name]
        owner = track.owner if track else _new_owner(item.number)
        command = program.own_command()
        conflicts_with = None
        if start.conflicted:
            conflicts_with = self._backend.caller.config.repo.default_branch
        failure = ""
        if start.kind != "dispatch":
            failure = self._failure(item.number)
        told = briefing.compose(
            item,
            start.kind,
            owner=owner,
            command=command,
            body_file=os.path.join(self._repo, machine.FOLDER, f"change-{item.number}.md"),
            conflicts_with=conflicts_with,
            has_checklist=self._backend.name == "local",
            failure=failure,
        )
        resuming = start.kind != "dispatch" and track is not None and track.worked_by == name
        argv = briefing.command_line(adapter, item.number, told, resuming=resuming)
        log = logs.create(logs.folder_of(self._repo, self._settings), item.number)
        try:
            agent = self._agents.start(
                name, argv, self._repo, _identity(item.number, owner), log, briefing=told
            )
        except RatchetError as error:
            log.unlink()
            raise LaunchFailed(str(error)) from error
        try:
            self._journal.add(
                start.kind,
                item.number,
                ref=item.ref,
                owner=owner,
                adapter=name,
                process=agent.running.process,
                boot=agent.running.boot,
                log=str(log),
                claims=start.claims,
                retries=start.retries,
                answers=start.answers,
            )
        except BaseException:
            # Nobody would look after a worker that is not on record.
            self._agents.finish(name, agent, str(log), "interrupted")
            raise
        self._live[item.number] = agent
        self.launched.add(item.number)

    def _failure(self, number: int) -> str:
        change = self._backend.latest_change(number)
        if change is None:
            return ""
        return feedback.failure_text(self._backend, number, change)

    def wait(self, seconds: float, has_other_news: Callable[[], bool]) -> None:
        """Sleep, but no longer than until a worker ends or is stopped, or there is other news."""
        deadline = time.monotonic() + seconds
        while not any([self._reap(), has_other_news()]):
            left = deadline - time.monotonic()
            if left <= 0:
                return
            time.sleep(min(left, _CHECK_SECONDS))

    def _reap(self) -> bool:
        before = len(self)
        for number, agent in list(self._live.items()):
            code = agent.running.exit_code()
            self._register(number, agent)
            if agent.stopped_by:
                self.stop(number, agent.stopped_by)
            elif code is not None:
                self._finish(number, self._ending(number, code))
            elif self.age(number) > self._settings.worker_timeout_seconds:
                self.stop(number, "overtime")
        return len(self) < before

    def _register(self, number: int, agent: WatchedAgent) -> None:
        """Put a worker's session on the board, as soon as its host has named it."""
        if agent in self._registered:
            return
        host_session = self._agents.host_session(agent)
        if host_session:
            board_sessions.start(self._caller_of(number), host_session)
            self._registered.add(agent)

    def _ending(self, number: int, exit_code: int) -> Ending:
        """Return how a worker ended by itself. One that its task's budget stopped did no wrong."""
        if task_budgets.used_up(self._backend, number):
            return "spend-limit"
        return "crash" if exit_code else "clean"

    def age(self, number: int) -> float:
        return self._live[number].running.age()

    def stop(self, number: int, reason: Ending) -> None:
        self._live[number].running.end()
        self._journal.add("worker-kill", number, reason=reason)
        self._finish(number, reason)

    def stop_closed(self, still_open: Container[int]) -> None:
        for number in [number for number in self._live if number not in still_open]:
            # A list that is read in pages can miss an item.
            item = self._backend.item(number)
            if item.state == "closed" or item.cancelled:
                self.stop(number, "closed")

    def stop_all(self) -> None:
        """Stop every worker, even if the record of one cannot be written."""
        for agent in self._live.values():
            agent.running.ask_to_stop()
        with ExitStack() as stack:
            for number in self._live:
                stack.callback(self.stop, number, "interrupted")

    def _finish(self, number: int, ending: Ending) -> None:
        worker = self._journal.tracks[number].worker
        ended = self._agents.finish(worker.adapter, self._live[number], worker.log, ending)
        try:
            self._record_exit(number, ended)
        finally:
            if not self._journal.tracks[number].is_running:
                self._registered.discard(self._live.pop(number))
                self.just_ended.add(number)

    def _record_exit(self, number: int, ended: AgentExit) -> None:
        self._agents.hide_secrets(self._journal.tracks[number].worker)
        self._journal.add(
            "worker-exit", number, ending=ended.ending, exitCode=ended.exit_code, usage=ended.usage
        )
        board_sessions.end(self._caller_of(number), "other")

    def _caller_of(self, number: int) -> Caller:
        return Caller(self._backend.caller.checkout, self._journal.tracks[number].owner)


def _new_owner(number: int) -> str:
    """Return a random owner id, since CI runners share the machine's name and the repo's path."""
    return f"{HERD_PREFIX}{secrets.token_hex(4)}-{number}"


def _identity(number: int, owner: str) -> dict[str, str]:
    return {
        "RATCHET_ISSUE": str(number),
        "RATCHET_OWNER": owner,
        "RATCHET_SESSION_ID": owner,
    }

"""The herd's reviewers: starting one on a commit, and recording what it said and spent."""

import os
import secrets
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import NamedTuple

from ratchet import store
from ratchet.board import approved_plans
from ratchet.board.worktrees import scratch
from ratchet.delivery import flags, machine
from ratchet.delivery.backend import Backend, fresh_main
from ratchet.delivery.herd.agents import endings, logs
from ratchet.delivery.herd.agents.launcher import AgentExit, Agents
from ratchet.delivery.herd.journal import Ending, HerdJournal, ReviewerRun
from ratchet.delivery.herd.limits.run_limits import WatchedAgent
from ratchet.delivery.herd.review import review_briefing
from ratchet.delivery.herd.settings import HerdSettings
from ratchet.delivery.model import HERD_PREFIX, Change, Item
from ratchet.errors import RatchetError
from ratchet.guard.redact_output import redact_output
from ratchet.vcs import git
from ratchet.worker import leftovers


class _LiveReviewer(NamedTuple):
    agent: WatchedAgent
    review: ReviewerRun


def new_id(number: int) -> str:
    """Return an id for a reviewer, which no session has had before."""
    return f"reviewer-{secrets.token_hex(4)}-{number}"


class Reviewers:
    def __init__(
        self, backend: Backend, settings: HerdSettings, journal: HerdJournal, agents: Agents
    ) -> None:
        self._backend = backend
        self._repo = backend.caller.repo
        self._settings = settings
        self._journal = journal
        self._agents = agents
        self.live: dict[int, _LiveReviewer] = {}

    def recover(self) -> None:
        """End and record the reviewers that the last herd left."""
        for track in list(self._journal.tracks.values()):
            review = track.review
            if review is None or review.ending:
                continue
            leftovers.end([review])
            self._record_exit(track.number, review, self._agents.recover(review))
            self._clear_away(track.number)

    def launch(self, item: Item, change: Change, name: str) -> None:
        """Start and record a reviewer with the adapter `name`. Clean up if any step fails."""
        number = item.number
        reviewer = new_id(number)
        with ExitStack() as undo:
            undo.callback(self._clear_away, number)
            prompt = self._lay_out(item, change)
            argv = review_briefing.command_line(self._settings.adapters[name], number, prompt)
            log = logs.create(logs.folder_of(self._repo, self._settings), number)
            undo.callback(log.unlink)
            agent = self._agents.start(
                name, argv, self._repo, _identity(item, change, reviewer), log, briefing=prompt
            )
            # Nobody would look after a reviewer that is not on record.
            undo.callback(self._agents.finish, name, agent, str(log), "interrupted")
            self._journal.add(
                "review",
                number,
                reviewer=reviewer,
                head=change.head,
                adapter=name,
                process=agent.running.process,
                boot=agent.running.boot,
                log=str(log),
            )
            self.live[number] = _LiveReviewer(agent, self._journal.tracks[number].reviews[-1])
            undo.pop_all()

    def _lay_out(self, item: Item, change: Change) -> str:
        """Give a reviewer the diff and its own copy of the files. Return its prompt."""
        self._backend.fetch(change.branch)
        main = fresh_main(self._backend)
        folder, diff = self._files_of(item.number)
        scratch.discard(self._repo, str(folder))
        scratch.add(self._repo, str(folder), change.head)
        # With `--text`, the change cannot hide a file by marking it as binary.
        options = ("--no-ext-diff", "--no-textconv", "--no-color", "--text")
        patch = git.run(self._repo, "diff", *options, f"{main}...{change.head}", "--").checked()
        diff.write_text(patch.text.replace("\0", "?") + "\n", encoding="utf-8")
        raised = flags.of_commit(self._backend, item.number, change.head, main)
        return review_briefing.compose(
            item, change, raised, folder=str(folder), diff=str(diff), plan=self._approved_plan(item)
        )

    def _approved_plan(self, item: Item) -> str:
        """Return the text of the plan that a person approved for a task. An issue has none."""
        if self._backend.name != "local":
            return ""
        with store.reading() as db:
            plan = approved_plans.latest(db, self._backend.caller.task(db, item.ref))
        return plan.text if plan else ""

    def _files_of(self, number: int) -> tuple[Path, Path]:
        """Return the folder of an item's reviewer, and its diff."""
        diff = machine.file(self._backend.caller, f"{machine.FOLDER}/review-{number}.diff")
        return diff.with_suffix(""), diff

    def _clear_away(self, number: int) -> None:
        # What cannot be removed is no reason to end the run.
        with suppress(RatchetError, OSError):
            folder, diff = self._files_of(number)
            scratch.discard(self._repo, str(folder))
            diff.unlink(missing_ok=True)

    def reap(self) -> bool:
        """Record each reviewer that has ended or must be stopped. Return whether there was one."""
        before = len(self.live)
        for number, (agent, _) in list(self.live.items()):
            code = agent.running.exit_code()
            if code == 0:
                self.stop(number, "clean")
            elif code is not None:
                self.stop(number, "crash")
            elif agent.stopped_by:
                self.stop(number, agent.stopped_by)
            elif agent.running.age() > self._settings.worker_timeout_seconds:
                self.stop(number, "overtime")
        return len(self.live) < before

    def stop(self, number: int, ending: Ending) -> None:
        agent, review = self.live[number]
        ended = self._agents.finish(review.adapter, agent, review.log, ending)
        self._record_exit(number, review, ended)
        del self.live[number]
        self._clear_away(number)

    def stop_all(self) -> None:
        """Stop every reviewer, even if the record of one cannot be written."""
        with ExitStack() as stack:
            for number in self.live:
                stack.callback(self.stop, number, "interrupted")

    def _record_exit(self, number: int, review: ReviewerRun, ended: AgentExit) -> None:
        self._agents.hide_secrets(review)
        answer = None
        # A reviewer that did not finish may have been about to take its words back.
        if ended.ending == "clean":
            printed = logs.tail(review.log).decode(errors="replace")
            answer = review_briefing.answer_in(printed, review.head)
        text = endings.why_no_verdict(ended.ending, ended.exit_code)
        verdict = None
        if answer:
            verdict = answer.verdict
            text = redact_output(answer.findings, os.environ)
        self._journal.add(
            "review-exit",
            number,
            ending=ended.ending,
            exitCode=ended.exit_code,
            usage=ended.usage,
            verdict=verdict,
            text=text,
        )


def _identity(item: Item, change: Change, reviewer: str) -> dict[str, str]:
    return {
        "RATCHET_ISSUE": str(item.number),
        "RATCHET_REVIEW": change.head,
        # With this prefix, no approval that it records by itself counts.
        "RATCHET_SESSION_ID": f"{HERD_PREFIX}{reviewer}",
    }

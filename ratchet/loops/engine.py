"""The one loop: propose in a scratch worktree, freeze, judge, keep or discard, record."""

import os
import time
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from typing import Any

from ratchet import home, process
from ratchet.board.runner import safe_tail
from ratchet.errors import CannotStart, RatchetError
from ratchet.files.text import count, last_line, one_line
from ratchet.guard.redact_output import redact_output
from ratchet.loops import live, runs, threads
from ratchet.loops.allowance import LIMIT_REACHED, Allowance
from ratchet.loops.base import Limits, Loop, Stop, Watch
from ratchet.loops.judges import Attempt, Judge, Objection
from ratchet.loops.runs import DISCARDED, ERROR, KEPT, Run
from ratchet.loops.scratch import Scratch, Workspace
from ratchet.loops.waiting import Waiter
from ratchet.store.catalogue import loops as payloads
from ratchet.worker import Job, Outcome, Worker
from ratchet.worker.rate_limits import RateLimit


@dataclass
class _Candidate:
    call: live.OpenCall
    outcome: Outcome
    seconds: float
    attempt: Attempt | None = None
    judge: str | None = None
    objection: Objection | None = None


@dataclass
class Engine:
    """Runs a loop's rounds.

    `base` is the last kept commit. `watch` is called at each step, and with each attempt's event.
    """

    run: Run
    space: Workspace
    worker: Worker
    limits: Limits
    base: str
    watch: Watch = lambda number, step, event: None
    first_number: int = 1

    def __post_init__(self) -> None:
        self._waiter = Waiter(
            self.worker.name, self.limits.max_wait, self.run.is_asked_to_pause, self.run.key
        )

    def drive(self, loop: Loop) -> str:
        """Make the attempts that remain, and return why it stopped. The caller ends the run.

        On Ctrl-C, SIGTERM or a fault, the run is ended here and the exception goes on.
        """
        try:
            with process.terminable():
                while True:
                    reason = self._reason_to_stop()
                    if reason:
                        return reason
                    self._round(loop, self.first_number + len(self.run.rounds))
        except Stop as stop:
            return str(stop)
        except BaseException as error:
            if isinstance(error, RatchetError) and not self.run.attempts:
                self.run.end(runs.NOT_STARTED)
                raise CannotStart(str(error), detail=error.detail) from None
            if isinstance(error, KeyboardInterrupt):
                self.run.end(runs.INTERRUPTED)
            else:
                self.run.end(f"failed: {error}")
            raise

    def ask(
        self, purpose: str, prompt: str, folder: str, *, waits: bool = True, **job: Any
    ) -> Outcome:
        """Call the agent for something other than an attempt, such as a red team's test.

        The call counts as spend. With `waits`, a call that meets a usage limit is made again
        when the limit lifts.
        """
        call = live.new_call(self.run.key, purpose)
        asked = Job(prompt, folder, self.limits.agent_timeout, on_spend=call.note, **job)
        while not self._is_spent():
            outcome = Allowance(self.left_to_spend()).run(self.worker, asked)
            self.run.record_call(call, outcome.spend)
            if not outcome.rate_limit:
                self._waiter.clear()
                return outcome
            if not waits or self._wait(outcome.rate_limit):
                return outcome
        return Outcome(error=LIMIT_REACHED)

    def _wait(self, limit: RateLimit) -> str | None:
        """Wait until the agent may be tried again. If it may not, return why the run stops."""
        if self._is_spent():
            return self._spent_reason()
        reason = self._waiter.wait(limit)
        if reason and self.run.is_asked_to_pause():
            return runs.PAUSED
        return reason

    def _reason_to_stop(self) -> str | None:
        rounds = self.run.rounds
        limits = self.limits
        if len(rounds) >= limits.attempts:
            return runs.FINISHED
        if self.run.is_asked_to_pause():
            return runs.PAUSED
        if self._is_spent():
            return self._spent_reason()
        if self._is_stale():
            return f"{count(limits.max_stale, 'attempt')} in a row kept nothing (--max-stale)"
        return None

    def _is_stale(self) -> bool:
        """Return whether the last `max_stale` rounds have all kept nothing."""
        rounds = self.run.rounds
        most = self.limits.max_stale
        if not most or len(rounds) < most:
            return False
        return all(each["status"] != KEPT for each in rounds[-most:])

    def _spent_reason(self) -> str:
        return f"spent ${self.run.cost:.2f} of --max-spend {self.limits.max_spend:g}"

    def left_to_spend(self) -> float | None:
        """Return the dollars that remain, with this round's calls counted. None is no limit."""
        if self.limits.max_spend is None:
            return None
        return self.limits.max_spend - self.run.cost

    def _is_spent(self) -> bool:
        left = self.left_to_spend()
        return left is not None and left <= 0

    def _round(self, loop: Loop, number: int) -> None:
        prompts = loop.prompts(number)
        judges = loop.judges(number)
        with ExitStack() as worktrees:
            candidates = self._candidates(loop, number, prompts, worktrees)
            # One at a time: test suites that run side by side collide, and disturb timings.
            for candidate in candidates.values():
                self._judge(candidate, judges)
            self._settle(loop, number, candidates)

    def _candidates(
        self, loop: Loop, number: int, prompts: list[str], worktrees: ExitStack
    ) -> dict[int, _Candidate]:
        """Return each agent's candidate, by the index of its prompt.

        An agent that meets a usage limit has made no attempt. It starts afresh when that lifts.
        """
        found: dict[int, _Candidate] = {}
        while True:
            wanted = [index for index in range(len(prompts)) if index not in found]
            proposed = self._propose_all(loop, number, [prompts[i] for i in wanted], worktrees)
            limit = None
            for index, candidate in zip(wanted, proposed, strict=True):
                if candidate.outcome.rate_limit:
                    limit = candidate.outcome.rate_limit
                    self._set_aside(candidate)
                else:
                    found[index] = candidate
            if limit is None:
                self._waiter.clear()
                return dict(sorted(found.items()))
            self.watch(number, "wait", None)
            reason = self._wait(limit)
            if reason and found:
                return dict(sorted(found.items()))  # These have been paid for.
            if reason:
                raise Stop(reason)

    def _set_aside(self, candidate: _Candidate) -> None:
        """Record what a call spent before it met a usage limit, and remove its worktree."""
        spent = candidate.outcome.spend
        if spent.tokens or spent.cost:
            self.run.record_call(candidate.call._replace(purpose="rate limited"), spent)
        candidate.call.close()
        if candidate.attempt:
            self.space.remove(candidate.attempt.scratch.path)

    def _propose_all(
        self, loop: Loop, number: int, prompts: list[str], worktrees: ExitStack
    ) -> list[_Candidate]:
        self.watch(number, "prepare", None)
        scratches = [worktrees.enter_context(self.space.scratch(self.base)) for _ in prompts]
        self.watch(number, "propose", None)
        at_once = len(prompts) if loop.parallel else 1
        allowance = Allowance(self.left_to_spend(), calls=len(prompts), at_once=at_once)
        pairs = zip(prompts, scratches, strict=True)
        jobs = [partial(self._propose, loop, number, allowance, *pair) for pair in pairs]
        if at_once > 1:
            return threads.run_all(jobs, at_once)
        return [job() for job in jobs]

    def _propose(
        self, loop: Loop, number: int, allowance: Allowance, prompt: str, scratch: Scratch
    ) -> _Candidate:
        started = time.monotonic()
        call = live.new_call(self.run.key, "unfinished attempt")
        job = Job(
            prompt,
            scratch.path,
            self.limits.agent_timeout,
            env=scratch.env,
            file=loop.file,
            commands=loop.commands,
            on_spend=call.note,
        )
        outcome = allowance.run(self.worker, job)
        call.note(outcome.spend)
        candidate = _Candidate(call, outcome, time.monotonic() - started)
        problem = outcome.error
        try:
            tree = scratch.freeze()
            said = safe_tail(outcome.text.strip(), os.environ)
            summary = one_line(last_line(said), 200)
            changes = scratch.changes(tree)
            patch = self.space.patch(scratch.base, tree)
            candidate.attempt = Attempt(number, scratch, tree, changes, patch, summary)
        except (RatchetError, OSError) as error:
            problem = problem or f"it left its worktree unreadable: {error}"
        if problem:
            candidate.judge, candidate.objection = "agent", Objection(problem, is_error=True)
        return candidate

    def _judge(self, candidate: _Candidate, judges: list[Judge]) -> None:
        started = time.monotonic()
        for judge in judges:
            if candidate.attempt and not candidate.objection:
                self.watch(candidate.attempt.number, judge.name, None)
                candidate.judge, candidate.objection = judge.name, judge.rule(candidate.attempt)
        candidate.seconds += time.monotonic() - started

    def _settle(self, loop: Loop, number: int, candidates: dict[int, _Candidate]) -> None:
        """Commit the best candidate that passed, and record an event for every candidate."""
        unopposed = [each for each in candidates.values() if not each.objection]
        passed = [each.attempt for each in unopposed if each.attempt]
        winner = max(passed, key=loop.rank, default=None)
        commit = None
        if winner:
            message = winner.summary or f"Attempt {number} on {self.run.name}"
            commit = self.space.commit(winner.tree, self.base, message)
        # The winner's event goes first: after a crash, a round with any event counts as made.
        winner_first = sorted(candidates.items(), key=lambda pair: pair[1].attempt is not winner)
        for index, candidate in winner_first:
            is_kept = winner is not None and candidate.attempt is winner
            if not (is_kept or candidate.objection):
                candidate.judge, candidate.objection = "swarm", Objection("another did better")
            event = self._event(number, index, candidate)
            event = {**event, **loop.facts(index)}
            if is_kept:
                event["commit"] = commit
            recorded = self.run.record_attempt(event)
            candidate.call.close()
            self.watch(number, "recorded", recorded)
        if winner and commit:
            self.base = commit
            loop.keep(winner, commit)

    def _event(self, number: int, index: int, candidate: _Candidate) -> payloads.AttemptRecorded:
        attempt = candidate.attempt
        objection = candidate.objection
        outcome = candidate.outcome
        event: payloads.AttemptRecorded = {
            "number": number,
            "candidate": index + 1,
            "agent": self.worker.name,
            "model": outcome.model or self.worker.model,
            "summary": "",
            "files": [],
            "status": KEPT,
            "judge": candidate.judge,
            "reason": None,
            "detail": "",
            "patch": None,
            "score_before": None,
            "score_after": None,
            "samples": [],
            "seconds": round(candidate.seconds, 2),
            "commit": None,
            "tokens": outcome.spend.tokens,
            "cost": outcome.spend.cost,
        }
        if objection:
            event["status"] = ERROR if objection.is_error else DISCARDED
            event["reason"] = one_line(redact_output(objection.reason, os.environ), 1000)
            event["detail"] = objection.detail
        if attempt is None:
            return event
        event["summary"] = attempt.summary
        event["files"] = [change.path for change in attempt.changes]
        if attempt.patch:
            event["patch"] = self._save(f"{number}-{index + 1}", attempt.patch)
        return {**event, **attempt.facts}

    def _save(self, name: str, patch: bytes) -> str:
        repo = home.key(self.run.repo)
        return home.write("patches", repo, self.run.id, f"{name}.patch", data=patch)

"""Judge the tool calls of past sessions by today's rules."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ratchet import clock, guard
from ratchet.config import Config
from ratchet.guard import blocks
from ratchet.guard.call import ASK, BLOCK, Call
from ratchet.hosts import transcripts
from ratchet.shell import paths
from ratchet.vcs import checkout
from ratchet.vcs.checkout import Checkout


class Replayed(NamedTuple):
    """A past call that would be stopped."""

    at: str
    rule: str
    action: str
    tool: str
    call: str
    session: str


class Summary(NamedTuple):
    calls: int
    sessions: int
    stopped: list[Replayed]

    def sessions_stopped(self) -> int:
        return len({entry.session for entry in self.stopped})

    def calls_by_rule(self) -> dict[str, int]:
        return dict(Counter(entry.rule for entry in self.stopped).most_common())

    def sessions_by_rule(self) -> dict[str, int]:
        pairs = sorted({(entry.rule, entry.session) for entry in self.stopped})
        return dict(Counter(rule for rule, _ in pairs).most_common())


def summarize(repo: Checkout, config: Config, files: Iterable[str], since: float) -> Summary:
    """Judge every call that these transcripts made in the repo since a time."""
    calls_by_session: Counter[str] = Counter()
    stopped = []
    for session, past in past_calls(repo, files, since):
        calls_by_session[session] += 1
        entry = replay(past, repo, config, session)
        if entry:
            stopped.append(entry)
    return Summary(calls_by_session.total(), len(calls_by_session), stopped)


def past_calls(
    repo: Checkout, files: Iterable[str], since: float
) -> Iterator[tuple[str, transcripts.ToolCall]]:
    """Yield each call made in this repo with its session, once: a fork repeats its parent's."""
    roots = [repo.main, *repo.linked_roots()]
    seen = set()
    for path in files:
        session, _ = transcripts.owner(path)
        for past in transcripts.tool_calls(path):
            is_here = any(paths.within(past.cwd, root) for root in roots)
            if is_here and past.at >= since and past.id not in seen:
                seen.add(past.id)
                yield session, past


def replay(
    past: transcripts.ToolCall, repo: Checkout, config: Config, session: str = ""
) -> Replayed | None:
    """Return what today's rules say of a past call, with the files as they are now."""
    # A verdict may depend on the checkout that the call was made in, not the one we are in now.
    made_in = checkout.find(past.cwd)
    if made_in and made_in.main == repo.main:
        repo = made_in
    call = Call(past.tool, past.input, past.cwd, repo, config, past.agent)
    try:
        verdict = guard.judge(call)
    except ValueError:  # The tool itself rejected this input.
        return None
    if verdict is None or verdict.action not in (BLOCK, ASK):
        return None
    shown = blocks.summary(call)
    return Replayed(clock.stamp(past.at), verdict.rule, verdict.action, past.tool, shown, session)

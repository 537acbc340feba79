"""Pending calls: how a `ratchet` command learns which agent runs it.

A shell does not know that it is a subagent's; only the hook is told. So the guard leaves a small
file for each `ratchet` write that it lets through, and the command takes it.
"""

import os

from ratchet import clock, fast_startup, home

# Long enough for a permission prompt, or for the tests that run first on the same line.
LIFETIME_SECONDS = 600
ANY_TASK = "any"


class PendingCall:
    """A `ratchet` command that the guard let through, and the agent that asked for it."""

    __slots__ = ("agent", "agent_type", "at", "repo", "session", "tool_use_id", "transcript")

    def __init__(
        self,
        *,
        repo: str,
        session: str,
        agent: str = "",
        agent_type: str = "",
        transcript: str = "",
        tool_use_id: str = "",
        at: float | None = None,
    ) -> None:
        self.repo = repo
        self.session = session
        self.agent = agent
        self.agent_type = agent_type
        self.transcript = transcript
        self.tool_use_id = tool_use_id
        self.at = clock.now() if at is None else at


def task_key(typed: str | None) -> str:
    """Return one key for `T-0001`, `t-1` and `1`; empty for anything that is no task id."""
    digits = (typed or "").strip().upper().removeprefix("T").removeprefix("-")
    if digits.isascii() and digits.isdecimal():
        return digits.lstrip("0")[:20]
    return ""


def leave(call: PendingCall, commands: list[tuple[str, str]]) -> None:
    """Leave the call for each command, given as its words and its task's key."""
    _remove_expired()
    data = fast_startup.dumps(
        {name: getattr(call, name) for name in PendingCall.__slots__}
    ).encode()
    for command, task in commands:
        name = f"{_prefix(command, task)}{os.urandom(6).hex()}.{call.at:.0f}.json"
        home.write("pending", name, data=data)


def take(command: str, task: str, *, repo: str, session: str | None) -> PendingCall | None:
    """Use up the call that this command answers, from any session if its own is not known.

    If the calls of several agents match, all are used up, and what they differ in is unknown.
    """
    prefixes = (_prefix(command, task), _prefix(command, ANY_TASK))
    calls = {name: _read(name) for name in _names() if name.startswith(prefixes)}
    found = {
        name: call
        for name, call in calls.items()
        if call and call.repo == repo and session in (None, call.session)
    }
    if not found:
        return None
    # A newer call supersedes the same agent's older one, which never ran.
    latest = max(found.values(), key=lambda call: call.at)
    is_one_agent = len({(call.session, call.agent) for call in found.values()}) == 1
    same_line = [name for name, call in found.items() if call.at == latest.at]
    same_line.sort(key=lambda name: name.startswith(prefixes[1]))
    # One command line may run the same command again, so the rest of its calls stay.
    kept = same_line[1:] if is_one_agent else []
    for name in found.keys() - kept:
        _remove(name)
    if is_one_agent:
        return latest
    if len({call.session for call in found.values()}) == 1:
        return PendingCall(repo=repo, session=latest.session)
    return PendingCall(repo=repo, session="")


def _prefix(command: str, task: str) -> str:
    return f"{command.replace(' ', '-')}.{task}."


def _names() -> list[str]:
    try:
        return [name for name in os.listdir(home.path("pending")) if name.endswith(".json")]
    except OSError:
        return []


def _read(name: str) -> PendingCall | None:
    try:
        call = PendingCall(**fast_startup.loads(home.read("pending", name).decode()))
        if abs(clock.now() - call.at) <= LIFETIME_SECONDS:
            return call
        return None
    except (ValueError, TypeError):
        return None


def _remove_expired() -> None:
    """Remove the expired calls, by the time in their names. The guard has no time to read them."""
    now = clock.now()
    for name in _names():
        left_at = name.removesuffix(".json").rpartition(".")[2]
        if not left_at.isdecimal() or abs(now - int(left_at)) > LIFETIME_SECONDS:
            _remove(name)


def _remove(name: str) -> None:
    try:
        os.unlink(home.path("pending", name))
    except OSError:
        pass  # Another command took it, or a sandbox keeps the folder read-only.

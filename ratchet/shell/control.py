"""Follows compound commands and function calls."""

from ratchet.shell import UNKNOWN
from ratchet.shell.expand import Expander
from ratchet.shell.state import State, Streams, join

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ratchet.shell.state import Outcome
    from ratchet.shell.syntax import Script, ShellCommand
    from ratchet.shell.walker import Walker


def follow(walker: "Walker", command: "ShellCommand", state: State, streams: Streams) -> "Outcome":
    if command.kind == "group":
        return walker.script(command.bodies[0], [state], streams)
    after = _FOLLOWERS[command.kind](walker, command, state, streams)
    return after, after


def call(walker: "Walker", argv: list[str], state: State, streams: Streams) -> "Outcome":
    """Follow a function's body where it is called, with the arguments that it gets there."""
    walker.calling.append(argv[0])
    inside = [state.assign({"@": argv[1:]})]
    ended = join(*walker.script(walker.functions[argv[0]], inside, streams)) or inside
    walker.calling.pop()
    after = [end.assign({"@": state.get("@")}) for end in ended]
    return after, after


def _subshell(
    walker: "Walker", command: "ShellCommand", state: State, streams: Streams
) -> list[State]:
    was_activated = walker.activated_venv
    walker.script(command.bodies[0], [state], streams)
    walker.activated_venv = was_activated
    return [state]


def _test(walker: "Walker", command: "ShellCommand", state: State, streams: Streams) -> list[State]:
    expander = Expander(walker, state, streams)
    for word in command.words:
        expander.text(word)
    return [state]


def _function(
    walker: "Walker", command: "ShellCommand", state: State, streams: Streams
) -> list[State]:
    walker.functions[command.name] = command.bodies[0]
    return [state]


def _if(walker: "Walker", command: "ShellCommand", state: State, streams: Streams) -> list[State]:
    ends: list[State] = []
    undecided = [state]
    bodies = command.bodies
    for condition, branch in zip(bodies[::2], bodies[1::2], strict=False):
        taken, passed_over = walker.script(condition, undecided or [state], streams)
        ends = join(ends, _branch(walker, branch, taken, passed_over or [state], streams))
        undecided = passed_over
    otherwise: Script = []
    if len(bodies) % 2:
        otherwise = bodies[-1]
    return join(ends, _branch(walker, otherwise, undecided, [state], streams))


def _branch(
    walker: "Walker", body: "Script", entering: list[State], fallback: list[State], streams: Streams
) -> list[State]:
    """Follow a branch. If no state enters it, judge it in `fallback` and return no states."""
    ended = join(*walker.script(body, entering or fallback, streams))
    if not entering:
        return []
    return ended


def _case(walker: "Walker", command: "ShellCommand", state: State, streams: Streams) -> list[State]:
    ends = _test(walker, command, state, streams)
    for arm in command.bodies:
        ends = join(ends, *walker.script(arm, [state], streams))
    return ends


def _while(
    walker: "Walker", command: "ShellCommand", state: State, streams: Streams
) -> list[State]:
    condition, body = command.bodies
    ends = [state]
    for turn in _turns(walker, _lines_read(condition, streams)):
        own = streams
        if turn:
            own = Streams(turn, streams.stdout)
        own.source = streams.source
        entering = join(*walker.script(condition, [state], own)) or [state]
        last = join(*walker.script(body, entering, own))
        ends = join([state], last)
    return ends


def _lines_read(condition: "Script", streams: Streams) -> list[str]:
    """Return the line that `while read` would take in each turn."""
    if not any("read" in stage.source.split() for line in condition for stage in line.commands):
        return [""]
    from ratchet.shell.programs import outputs

    lines = outputs.text_of(streams.stdin).split("\n")
    return [line for line in lines if line] or [UNKNOWN]


def _for(walker: "Walker", command: "ShellCommand", state: State, streams: Streams) -> list[State]:
    states = [state]
    values = Expander(walker, state, streams).arguments(command.words)
    walker.variable_origins[command.name] = walker.origins
    for value in _turns(walker, values or [UNKNOWN]):
        entering = join([each.assign({command.name: value}) for each in states])
        states = join(*walker.script(command.bodies[0], entering, streams)) or entering
    return states


def _turns(walker: "Walker", values: list[str]) -> "Iterator[str]":
    """Yield each value while there is time, and then one that stands for all the rest."""
    for value in values:
        if len(values) > 1 and not walker.has_time:
            yield UNKNOWN
            return
        yield value


_FOLLOWERS = {
    "subshell": _subshell,
    "test": _test,
    "function": _function,
    "if": _if,
    "case": _case,
    "while": _while,
    "for": _for,
}

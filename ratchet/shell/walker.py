"""Follows a script as a shell would, and collects every program that it might run.

Where a command may succeed or fail, both ways are followed, so the shell is in a list of possible
states. A branch that cannot be reached is still judged, but leaves no state behind.
"""

import os

from ratchet.shell import (
    MAX_DEPTH,
    READ,
    UNKNOWN,
    WRITE,
    ProgramRun,
    TooComplex,
    parser,
    paths,
    programs,
    remote_path,
)
from ratchet.shell.expand import Expander
from ratchet.shell.state import State, Streams, join

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ratchet.shell.state import Outcome, Value
    from ratchet.shell.syntax import Pipeline, Script, ShellCommand, Substitution

    # The name of an environment variable, or the runs whose output was captured.
    Origin = str | list[ProgramRun]

_COMMAND_COST = 20
_REPLACING = (">", ">&", "&>")
_MAX_ORIGINS = 16
_SCREEN = ("/dev/stdout", "/dev/stderr", "/dev/tty")


def runs_of(text: str, cwd: str, *, powershell: bool = False) -> list[ProgramRun]:
    """Return every program that the text might run. Raise TooComplex rather than take long."""
    walker = Walker(len(text))
    walker.shell(text, State(cwd, {}), Streams(UNKNOWN, None), powershell=powershell)
    if powershell or not walker.differs_in_zsh:
        return walker.runs
    from ratchet.shell import zsh

    second = Walker(len(text))
    second.is_zsh = True
    second.shell(text, State(cwd, {}), Streams(UNKNOWN, None), powershell=False)
    return zsh.further_runs(second.runs, walker.runs) + walker.runs


class Walker:
    def __init__(self, size: int) -> None:
        self.runs: list[ProgramRun] = []
        self.functions: dict[str, Script] = {}
        self.calling: list[str] = []
        # The runs whose output the command itself puts in a file, which it may then execute.
        self.written: dict[str, list[ProgramRun]] = {}
        self.wrappers: tuple[str, ...] = ()
        self.remote = ""
        # A command that zsh would read otherwise than Bash is walked again, in zsh's way.
        self.differs_in_zsh = False
        self.is_zsh = False
        # What the present command's expansions took their text from, and the same for each
        # variable that has been set.
        self.origins: list[Origin] = []
        self.variable_origins: dict[str, list[Origin]] = {}
        # The branch that the command has switched to, in each folder.
        self.branches: dict[str, str] = {}
        self.traps: list[tuple[ProgramRun, str]] = []
        self.may_have_made_folders = False
        # One flag for all states: `[ -d .venv ] && . .venv/bin/activate` means to activate it.
        self.activated_venv = False
        self._depth = 0
        # Work is counted in characters, and bounded by the command's size, so time is linear.
        self._budget = self._left = 400_000 + 16 * size
        self._listings: dict[str, list[str]] = {}

    def spend(self, work: int) -> None:
        """Charge work to the budget, and raise TooComplex when the budget is used up."""
        self._left -= work
        if self._left < 0:
            raise TooComplex

    def spend_copying(self, texts: list[str]) -> None:
        """Charge for text that is only copied, which is far cheaper than text that is parsed."""
        self.spend(len(texts) + sum(map(len, texts)) // 8)

    @property
    def has_time(self) -> bool:
        """Return whether there is time for what only adds precision, such as each loop turn."""
        return self._left > self._budget * 0.7

    def real(self, path: str) -> str:
        """Return the path with its links resolved, unless it is another machine's."""
        if self.remote:
            return remote_path(path)
        return paths.real(path)

    def list_folder(self, folder: str) -> list[str]:
        if folder not in self._listings:
            try:
                self._listings[folder] = sorted(os.listdir(folder))
            except OSError:
                self._listings[folder] = []
        if not self.has_time:
            return []
        names = self._listings[folder][:20_000]
        self.spend(len(names))
        return names

    def shell(self, text: str, state: State, streams: Streams, *, powershell: bool) -> None:
        """Follow a whole shell, to the traps that it runs at its end."""
        outer = self.traps
        self.traps = []
        was_activated = self.activated_venv
        ended = join(*self.evaluate(text, state, streams, powershell=powershell))
        self._depth += 1
        for setter, handler in self.traps:
            for end in ended or [setter.state]:
                self.shell(handler, end, streams, powershell=False)
        self._depth -= 1
        self.traps = outer
        self.activated_venv = was_activated

    def evaluate(
        self, text: str, state: State, streams: Streams, *, powershell: bool = False
    ) -> "Outcome":
        """Follow text in the shell that is running, as `eval` does."""
        self.spend(len(text))
        if powershell:
            from ratchet.shell.powershell import parse

            return self.script(parse(text), [state], streams)
        return self.script(parser.parse(text), [state], streams)

    def script(self, script: "Script", states: list[State], streams: Streams) -> "Outcome":
        """Follow a script. Return the states in which it succeeds, and those in which it fails."""
        if self._depth > MAX_DEPTH:
            raise TooComplex
        self._depth += 1
        succeeded: list[State] = states
        failed: list[State] = []
        before = states
        for pipeline in script:
            if pipeline.joiner == ";":
                going_on = [state for state in failed if "e" not in state.text("-")]
                entering = join(succeeded, going_on)
                skipping = []
                before = entering or failed or before
            elif pipeline.joiner == "&&":
                entering = succeeded
                skipping = failed
            else:
                entering = failed
                skipping = succeeded
            # What a fallback prints is not what `$(a || b)` is expected to hold.
            own = streams
            if pipeline.joiner == "||" and streams.stdout is not None:
                own = Streams(streams.stdin, [])
            passed, broke = self._pipeline(pipeline, entering or skipping or before, own)
            if pipeline.background:
                succeeded = before
                failed = []
            elif not entering and pipeline.joiner == "||":
                succeeded = skipping
                failed = []
            elif not entering:
                succeeded = []
                failed = skipping
            elif pipeline.joiner == "||":
                succeeded = join(skipping, passed)
                failed = broke
            else:
                succeeded = passed
                failed = join(skipping, broke)
        self._depth -= 1
        return succeeded, failed

    def substitute(self, part: "Substitution", state: State, streams: Streams) -> str:
        """Return what `$(…)` would hold or, for `<(…)`, the name of a file that holds it."""
        from ratchet.shell.programs import outputs

        captured: list[ProgramRun] = []
        self.script(part.script, [state], Streams(streams.stdin, captured))
        if not part.as_file:
            self.origins.append(captured)
            return outputs.printed(captured).rstrip("\n")
        name = f"/dev/fd/{len(self.written) + 63}"
        self.written[name] = captured
        return name

    def note_origin(self, name: str, state: State) -> None:
        """Record that the present command uses this variable's value."""
        if name not in state.variables:
            self.origins.append(name)
        elif len(self.origins) < _MAX_ORIGINS:
            self.origins += self.variable_origins.get(name, [])[:_MAX_ORIGINS]

    def start(
        self, wrapper: ProgramRun, argv: list[str], state: State | None = None
    ) -> "Outcome | None":
        """Follow the command that a wrapper starts."""
        if len(self.wrappers) > MAX_DEPTH:
            raise TooComplex
        if not argv:
            return None
        self.spend(_COMMAND_COST + len(argv))
        wrapper.prints_nothing()
        outer = self.wrappers
        self.wrappers = (*self.wrappers, wrapper.name)
        outcome = self._run(argv, state or wrapper.state, wrapper.streams, wrapper.source)
        self.wrappers = outer
        return outcome

    def _pipeline(self, pipeline: "Pipeline", states: list[State], streams: Streams) -> "Outcome":
        *feeders, last = pipeline.commands
        for command in feeders:
            piped: list[ProgramRun] = []
            self._command(command, states, Streams(streams.stdin, piped))
            streams = Streams(piped, streams.stdout)
        succeeded, failed = self._command(last, states, streams)
        if feeders:  # Each stage ran in a shell of its own.
            return states, states
        if pipeline.negated:
            return failed, succeeded
        return succeeded, failed

    def _command(self, command: "ShellCommand", states: list[State], streams: Streams) -> "Outcome":
        if len(states) > 1 and not self.has_time:
            states = states[:1]
        outcomes = []
        outer_origins = self.origins
        self.origins = []
        for state in states:
            self.spend(_COMMAND_COST)
            own = streams
            if command.redirects:
                own = self._redirect(command, state, streams)
            if command.kind == "simple":
                outcomes.append(self._simple(command, state, own))
            else:
                from ratchet.shell import control

                outcomes.append(control.follow(self, command, state, own))
        self.origins = outer_origins
        if len(outcomes) == 1:
            return outcomes[0]
        return join(*(passed for passed, _ in outcomes)), join(*(broke for _, broke in outcomes))

    def _simple(self, command: "ShellCommand", state: State, streams: Streams) -> "Outcome":
        own_words = command.words
        if self.is_zsh:
            from ratchet.shell import zsh

            own_words = zsh.words_of(command)
        argv = Expander(self, state, streams).arguments(own_words)
        is_declaration = bool(argv) and argv[0] in parser.DECLARERS
        exports = bool(argv) and (not is_declaration or argv[0] == "export" or "-x" in argv)
        inner = state
        for name, words, is_array in command.assignments:
            expander = Expander(self, inner, streams)
            value: Value = expander.arguments(words) if is_array else expander.text(words[0])
            if name.endswith("+"):
                name = name[:-1]
                if isinstance(value, list):
                    value = inner.items(name) + value
                else:
                    value = f"{inner.text(name)}{value}"
                self.spend(len(value))
            inner = inner.assign({name: value}, export=exports)
            self.variable_origins[name] = self.origins
        if not argv:
            return [inner], []
        if argv[0] in self.functions and argv[0] not in self.calling:
            from ratchet.shell import control

            return control.call(self, argv, inner, streams)
        outcome = self._run(argv, inner, streams, command.source)
        after = inner if is_declaration else state
        return outcome or ([after], [after])

    def _run(
        self, argv: list[str], state: State, streams: Streams, source: str
    ) -> "Outcome | None":
        run = ProgramRun(self, argv, state, streams, source, self.wrappers)
        self.runs.append(run)
        if streams.stdout is not None:
            streams.stdout.append(run)
        return programs.follow(run)

    def _redirect(self, command: "ShellCommand", state: State, streams: Streams) -> Streams:
        """Return the command's streams, and record the files they open as a run of no program."""
        expander = Expander(self, state, streams)
        opener = ProgramRun(self, [], state, streams, command.source, self.wrappers)
        stdin = streams.stdin
        stdout = streams.stdout
        for redirect in command.redirects:
            operator = redirect.operator.rstrip("!|")
            is_standard = redirect.descriptor in ("", "0", "1")
            self.differs_in_zsh |= redirect.operator[-1] == "!"
            if operator == "<<":
                stdin = expander.text(redirect.target)
                continue
            for name in expander.arguments([redirect.target]):
                if operator in ("<&", ">&") and name.rstrip("-").strip("0123456789") == "":
                    continue
                if name in ("", "-", *_SCREEN):
                    continue
                verb = READ if operator in ("<", "<&") else WRITE
                opener.touch(verb, name)
                opener.touches[-1].replaces = operator in _REPLACING
                path = opener.touches[-1].path
                if operator == "<" and is_standard:
                    stdin = self.written.get(path, [opener])
                elif is_standard:
                    stdout = []
                    if operator.endswith(">>"):
                        stdout = self.written.get(path, [])
                    self.written[path] = stdout
        if opener.touches:
            self.runs.append(opener)
        return Streams(stdin, stdout)

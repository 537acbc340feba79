"""The rules' input and output: a `Call` with its effects, and the `Verdict` on it."""

import os
import sys

from ratchet.shell import READ, WRITE, TooComplex, Touch, clean, paths, program_name
from ratchet.vcs import checkout

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from ratchet.config import Config
    from ratchet.shell import ProgramRun

    # What a built-in rule yields: an action, and what is wrong with what to do instead.
    Objections = Iterator[tuple[str, str]]

BLOCK = "block"
ASK = "ask"
WARN = "warn"
UNJUDGED = "unjudged"

SHELL_TOOLS = ("Bash", "Monitor", "PowerShell")
WRITING_TOOLS = ("Edit", "Write", "MultiEdit", "NotebookEdit")
# With these an agent can send a session a prompt, which arrives as if a person had typed it.
PROMPTING_TOOLS = ("CronCreate", "ScheduleWakeup", "SendMessage")
UNDO_COMMAND = "/ratchet:undo"
MAX_COMMAND_BYTES = 1024 * 1024
_INTERPRETERS = ("python", "py", "php", "ruby", "node")


class Verdict:
    """One rule's answer to a call: what to do with it, and the message that says why."""

    __slots__ = ("action", "message", "rule")

    def __init__(self, rule: str, action: str, message: str) -> None:
        self.rule = rule
        self.action = action
        self.message = message

    @property
    def line(self) -> str:
        from ratchet.files.text import one_line

        return one_line(f"[ratchet guardrail:{self.rule}] {self.message}", 2000)


class Call:
    """A tool call, under Claude Code's names, in a repo. `agent` is the caller's agent type."""

    def __init__(
        self,
        tool: str,
        tool_input: "dict[str, Any]",
        cwd: str,
        repo: checkout.Checkout,
        config: "Config",
        agent: str = "",
        session: str = "",
    ) -> None:
        self.tool = tool
        self.input = tool_input
        self.cwd = os.path.abspath(clean(cwd))
        self.repo = repo
        self.config = config
        self.agent = agent
        self.session = session
        # Under `standard`, a rule stops a call only if something would really be lost or leaked.
        self.is_standard = config.guardrails.profile == "standard"
        # Whether a rule may let edits be discarded, by adding their files to `must_save`.
        self.can_save = config.undo.enabled
        # The real paths that a checkpoint must hold for the verdict to stand.
        self.must_save: list[str] = []
        self.runs: list[ProgramRun] = []
        # What `ssh`, `docker exec` and the like would run. Their files are not this machine's.
        self.remote_runs: list[ProgramRun] = []
        self.touches: list[Touch] = []
        self.changes: list[Touch] = []
        self._checkouts: dict[str, checkout.Checkout | None] = {}

    def field(self, name: str) -> str:
        value = self.input.get(name)
        if value is not None and not isinstance(value, str):
            raise ValueError(f"{self.tool}'s `{name}` is not text")
        return clean(value or "")

    def work_out(self) -> None:
        """Fill in what the call would run, and what it would read, write and delete."""
        if self.tool in SHELL_TOOLS:
            runs = self._runs(self.field("command"))
            self.runs = [run for run in runs if not run.remote]
            self.remote_runs = [run for run in runs if run.remote]
            touches = [touch for run in self.runs for touch in run.touches]
        elif self.tool == "apply_patch":
            from ratchet.shell.programs import patches

            touches = patches.codex_touches(self.field("command"), self.cwd)
        else:
            touches = self._file_tool_touches()
        distinct = {
            (t.verb, t.named, t.recursive, t.replaces, t.match, str(t.lines)): t for t in touches
        }
        self.touches = list(distinct.values())
        self.changes = [touch for touch in self.touches if touch.verb != READ]

    def programs(self) -> "Iterator[tuple[str, list[str], ProgramRun]]":
        """Yield each program that the call runs, here or elsewhere, with its arguments and run.

        An interpreter's script is a program too: `php artisan migrate` runs `artisan`.
        """
        for run in self.runs + self.remote_runs:
            if not run.argv:
                continue
            yield run.name, run.argv[1:], run
            if self.tool == "PowerShell" and not run.wrappers:
                # The parser has put a Unix program in the place of a cmdlet that it knows.
                typed = run.source.partition(" ")[0].lower()
                if typed != run.name:
                    yield typed, run.argv[1:], run
            # Git is run too often to load a pack for. It would start this program.
            if run.name == "git" and "credential" in run.argv[1:-1]:
                yield "git-credential", run.argv[run.argv.index("credential") + 1 :], run
            interpreter = run.name.rstrip("0123456789.")
            if interpreter not in _INTERPRETERS:
                continue
            if interpreter != run.name:
                yield interpreter, run.argv[1:], run
            for at, arg in enumerate(run.argv[1:], 1):
                if arg in ("-", "-c", "-e", "-m"):
                    break
                if not arg.startswith("-") and run.argv[at - 1] not in ("-d", "-r", "-W", "-X"):
                    yield program_name(arg), run.argv[at + 1 :], run
                    break

    def checkout_of(self, path: str) -> checkout.Checkout | None:
        """Return the checkout of this repo that holds a real path, even inside a nested repo."""
        if path not in self._checkouts:
            self._checkouts[path] = self._find_checkout(path)
        return self._checkouts[path]

    def _find_checkout(self, path: str) -> checkout.Checkout | None:
        if not os.path.isabs(path):
            return None
        found = checkout.enclosing(path)
        if found is None or found.common_dir == self.repo.common_dir:
            return found
        parent = os.path.dirname(found.root)
        if parent == found.root:
            return None
        return self.checkout_of(parent)

    def is_in_main(self, path: str) -> bool:
        """Return whether a real path is in the main checkout, and not in a linked worktree."""
        if not paths.within(path, self.repo.main):
            return False
        found = self.checkout_of(path)
        return found is not None and not found.is_linked

    def is_tracked(self, path: str) -> bool:
        """Return whether git tracks the file at a real path, in whichever repo it lies."""
        if not os.path.isfile(path):
            return False
        holder = checkout.enclosing(path)
        if holder is None:
            return False
        from ratchet.guard.tracking import Tracking

        name = paths.relative(path, holder.root)
        if not Tracking(holder).may_track(name):
            return False
        from ratchet.vcs import git

        return git.file_state(holder.root, name) in ("clean", "modified")

    def _runs(self, command: str) -> "list[ProgramRun]":
        if len(command.encode()) > MAX_COMMAND_BYTES:
            raise TooComplex
        from ratchet.shell import walker

        sys.setrecursionlimit(max(sys.getrecursionlimit(), 4000))  # Room for the deepest nesting.
        return walker.runs_of(command, self.cwd, powershell=self.tool == "PowerShell")

    def _file_tool_touches(self) -> list[Touch]:
        if self.tool == "Grep":
            # Copilot CLI can search several paths at once.
            named = [self.field("path"), *(self.input.get("paths") or [])]
            folders = [os.path.expanduser(clean(str(folder))) for folder in named if folder]
            if not folders:
                folders = ["."]
            selectors = self.field("glob").translate(str.maketrans(",{}", "   ")).split()
            selected = [f"{at}/{glob}" for at in folders for glob in selectors if glob[0] != "!"]
            return [Touch(READ, self.cwd, name) for name in (*folders, *selected)]
        if self.tool != "Read" and self.tool not in WRITING_TOOLS:
            return []
        name = os.path.expanduser(self.field("file_path") or self.field("notebook_path"))
        if not name:
            raise ValueError(f"{self.tool} names no file")
        if self.tool != "Read":
            return [Touch(WRITE, self.cwd, name)]
        touch = Touch(READ, self.cwd, name)
        if self.input.get("offset") is None and self.input.get("limit") is None:
            touch.lines = slice(None)
        return [touch]

"""What the rules are given, a tool call with its effects, and what they give back."""

import os
import sys

from ratchet.shell import READ, WRITE, TooComplex, Touch, clean, paths
from ratchet.vcs import checkout

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from ratchet.config import Config
    from ratchet.shell import Run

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


class Verdict:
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
        self.runs: list[Run] = []
        # What `ssh`, `docker exec` and their kin would run. Their files are not this machine's.
        self.remote_runs: list[Run] = []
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

    def checkout_of(self, path: str) -> checkout.Checkout | None:
        """The checkout of this repo that a real path is in, through any submodule or clone."""
        if path not in self._checkouts:
            found = checkout.enclosing(path) if os.path.isabs(path) else None
            if found and found.common_dir != self.repo.common_dir:
                parent = os.path.dirname(found.root)
                found = self.checkout_of(parent) if parent != found.root else None
            self._checkouts[path] = found
        return self._checkouts[path]

    def is_in_main(self, path: str) -> bool:
        found = paths.within(path, self.repo.main) and self.checkout_of(path)
        return bool(found and not found.is_linked)

    def is_tracked(self, path: str) -> bool:
        """Whether git tracks the file at a real path, in whichever repo it lies."""
        holder = checkout.enclosing(path) if os.path.isfile(path) else None
        if holder is None:
            return False
        from ratchet.guard.tracking import Tracking

        name = paths.relative(path, holder.root)
        if not Tracking(holder).may_track(name):
            return False
        from ratchet.vcs import git

        return git.file_state(holder.root, name) in ("clean", "modified")

    def _runs(self, command: str) -> "list[Run]":
        if len(command.encode()) > MAX_COMMAND_BYTES:
            raise TooComplex
        from ratchet.shell import walker

        sys.setrecursionlimit(max(sys.getrecursionlimit(), 4000))  # Room for the deepest nesting.
        return walker.runs_of(command, self.cwd, powershell=self.tool == "PowerShell")

    def _file_tool_touches(self) -> list[Touch]:
        if self.tool == "Grep":
            # Copilot CLI can search several paths at once.
            named = [self.field("path"), *(self.input.get("paths") or [])]
            folders = [os.path.expanduser(clean(str(folder))) for folder in named if folder] or [
                "."
            ]
            selectors = self.field("glob").replace(",", " ").translate({123: " ", 125: " "}).split()
            selected = [f"{at}/{glob}" for at in folders for glob in selectors if glob[0] != "!"]
            return [Touch(READ, self.cwd, name) for name in (*folders, *selected)]
        if self.tool != "Read" and self.tool not in WRITING_TOOLS:
            return []
        name = os.path.expanduser(self.field("file_path") or self.field("notebook_path"))
        if not name:
            raise ValueError(f"{self.tool} names no file")
        touch = Touch(READ if self.tool == "Read" else WRITE, self.cwd, name)
        if self.tool == "Read" and self.input.get("offset") is self.input.get("limit") is None:
            touch.lines = slice(None)
        return [touch]

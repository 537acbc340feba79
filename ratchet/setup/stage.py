"""A throwaway repo and state folder, in which the demo plays the host's part."""

import json
import os
import shutil
import sys
import time
from pathlib import Path
from typing import Any

from ratchet import bundle, clock, hosts, process, runtime
from ratchet.setup import wiring
from ratchet.undo import markers

_SECONDS = 120
_SAVE_SECONDS = 10
# Through these, a session that the demo is run from, or the user's git set-up, would reach in.
_NOT_INHERITED = ("RATCHET_", "GIT_", "XDG_", *map(str.upper, hosts.NAMES))


class DemoStage:
    def __init__(self, folder: Path) -> None:
        self.repo = folder / "shop"
        self.home = folder / "home"
        self.now: float | None = None
        """The time that commands and hooks take it to be. None is the real time."""
        self._markers = folder / "state" / markers.FOLDER
        self._hooks = wiring.plugin_hooks()
        self.env = {k: v for k, v in os.environ.items() if not k.startswith(_NOT_INHERITED)} | {
            "HOME": str(self.home),
            "RATCHET_HOME": str(folder / "state"),
            "RATCHET_PYTHON": sys.executable,
            "GIT_CONFIG_NOSYSTEM": "1",
        }
        self.repo.mkdir()
        _lend_runtime(folder / "state")

    def git(self, *args: str) -> None:
        identity = ["-c", "user.name=demo", "-c", "user.email=demo@example.invalid"]
        self._run(["git", *identity, *args]).checked()

    def ratchet(self, *args: str, session: str = "") -> str:
        """Run a Ratchet command, which must succeed, and return what it printed."""
        return self._run(["sh", bundle.path("bin", "ratchet"), *args], session).checked().text

    def hook(self, event: str, session: str, **fields: object) -> dict[str, Any]:
        """Start a hook as `hooks.json` does, and return its answer with the nesting removed."""
        entry = self._hooks[event][0]["hooks"][0]
        payload = {"session_id": session, "cwd": str(self.repo), "hook_event_name": event, **fields}
        argv = wiring.entry_argv(entry)
        printed = self._run(argv, session, json.dumps(payload).encode()).checked().text
        self._wait_for_saves()
        answer: dict[str, Any] = json.loads(printed or "{}")
        answer.update(answer.pop("hookSpecificOutput", {}))
        return answer

    def shell(self, command: str) -> str:
        """Run a command in the repo, and return what it printed."""
        return self._run(["sh", "-c", command]).checked().text

    def _wait_for_saves(self) -> None:
        """Wait for the saves that hooks left running, so that the folder can be removed."""
        deadline = time.monotonic() + _SAVE_SECONDS
        while any(self._markers.glob(f"*.{markers.DONE}")) and time.monotonic() < deadline:
            time.sleep(0.01)

    def _run(self, argv: list[str], session: str = "", stdin: bytes = b"") -> process.Result:
        host = {"CLAUDE_CODE_SESSION_ID": session, "CLAUDE_CODE_SESSION_ATTENDED": "1"}
        env = self.env
        if session:
            env = self.env | host
        if self.now is not None:
            env = env | {"RATCHET_NOW": clock.stamp(self.now)}
        return process.run(argv, cwd=str(self.repo), env=env, stdin=stdin, timeout=_SECONDS)


def _lend_runtime(state: Path) -> None:
    """Spare the throwaway state folder an install of its own."""
    built = Path(runtime.folder())
    if built.is_dir():
        lent = state / "runtime" / built.name
        lent.parent.mkdir(parents=True)
        try:
            lent.symlink_to(built, target_is_directory=True)
        except OSError:  # Windows allows links only to administrators.
            shutil.copytree(built, lent)

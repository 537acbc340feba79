"""Run ratchet as its users do: commands, and hooks launched as `hooks.json` launches them."""

import contextlib
import io
import json
import os
import shlex
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from unittest import mock

from ratchet import cli

ROOT = Path(__file__).resolve().parents[2]
PAYLOADS = ROOT / "tests" / "data" / "payloads"


@dataclass
class Ran:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def context(self):
        """What a hook showed the model."""
        return self._specific("additionalContext")

    @property
    def decision(self):
        return self._specific("permissionDecision")

    @property
    def reason(self):
        return self._specific("permissionDecisionReason")

    def _specific(self, key):
        return self.json.get("hookSpecificOutput", {}).get(key, "") if self.out else ""


def ratchet(*args, cwd=".", env=None, stdin=b""):
    """A command in this process: quick, and through the real error handler."""
    out, err = io.StringIO(), io.StringIO()
    with (
        contextlib.chdir(cwd),
        contextlib.redirect_stdout(out),
        contextlib.redirect_stderr(err),
        mock.patch.dict(os.environ, env or {}),
        mock.patch("sys.stdin", io.TextIOWrapper(io.BytesIO(_bytes(stdin)))),
    ):
        code = cli.run([str(arg) for arg in args])
    return Ran(code, out.getvalue(), err.getvalue())


def ok(*args, **options):
    """A command that must succeed."""
    ran = ratchet(*args, **options)
    assert ran.code == 0, ran.err or ran.out
    return ran


def spawn(argv, cwd=".", env=None, stdin=b""):
    done = subprocess.run(
        [str(arg) for arg in argv],
        cwd=cwd,
        env=os.environ | {name: str(value) for name, value in (env or {}).items()},
        input=_bytes(stdin),
        capture_output=True,
        timeout=300,
    )
    return Ran(done.returncode, done.stdout.decode(), done.stderr.decode())


def ratchet_process(*args, **options):
    """A command as its own process, through `bin/ratchet`."""
    return spawn([ROOT / "bin" / "ratchet", *args], **options)


def hook_argv(event, plugin=ROOT):
    """What Claude Code starts. The plugin's folder, which it passes in a variable, is filled in."""
    wiring = json.loads((ROOT / "hooks" / "hooks.json").read_text())
    command = wiring["hooks"][event][0]["hooks"][0]["command"]
    return ["/bin/sh", "-c", command.replace('"${CLAUDE_PLUGIN_ROOT}"', shlex.quote(str(plugin)))]


def payload(name, /, cwd=".", **fields):
    """A captured payload, moved to `cwd`."""
    captured = json.loads((PAYLOADS / f"{name}.json").read_text())
    return captured | {"cwd": os.path.abspath(cwd)} | fields


def hook(name, /, cwd=".", env=None, plugin=ROOT, **fields):
    """Send the captured payload `name`, such as `SessionStart.startup`, to the real launcher."""
    sent = json.dumps(payload(name, cwd, **fields))
    ran = spawn(hook_argv(name.partition(".")[0], plugin), cwd=cwd, env=env, stdin=sent)
    assert ran.code == 0, ran.err
    return ran


def guard_imports(sent):
    """The modules that PreToolUse loads for a payload on which it says nothing."""
    program = (
        f"import os, sys; before = set(sys.modules); sys.path.append({str(ROOT)!r})\n"
        "from ratchet import hook, fast_startup\n"
        "fast_startup.leave = lambda: print(*set(sys.modules) - before)\n"
        "hook.main()"
    )
    argv = [sys.executable, "-IS", "-c", program, "claude", "PreToolUse"]
    return set(spawn(argv, stdin=sent).out.split())


def _bytes(data):
    return data if isinstance(data, bytes) else data.encode()

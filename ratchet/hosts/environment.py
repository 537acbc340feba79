"""What a hook's environment says about its session, and what it exports to the agent's shell."""

import os
import sys

from ratchet import bundle

# Set beside the exported id. A host started from that shell inherits both, and so can tell an
# outer session's id from one that a launcher chose for it.
_EXPORTED = "RATCHET_EXPORTED_ID"
_LAUNCHER_SETTINGS = ("RATCHET_SESSION_MODE", "RATCHET_LAUNCHED_BY")


def chosen_id() -> str | None:
    """Return the id that a launcher gave this session, if one did."""
    chosen = os.environ.get("RATCHET_SESSION_ID")
    if chosen and chosen != os.environ.get(_EXPORTED):
        return chosen
    return None


def chosen_mode() -> str | None:
    chosen = os.environ.get("RATCHET_SESSION_MODE")
    if chosen in ("interactive", "headless"):
        return chosen
    return None


def launcher() -> str:
    if os.environ.get("RATCHET_LAUNCHED_BY") == "platform":
        return "platform"
    return "user"


def host_arguments(name: str) -> list[str]:
    """Return the parent's command line, if the parent is surely the host and not a shell."""
    try:
        with open(f"/proc/{os.getppid()}/cmdline", "rb", buffering=0) as file:
            line = os.fsdecode(file.readall())
    except OSError:
        return []
    if name in line and "launch.sh" not in line:
        return line.split("\0")
    return []


def is_prompted_or_detached(name: str) -> bool:
    """Return whether a host was started with `-p` or with no terminal, and so is headless."""
    flags = {word.partition("=")[0] for word in host_arguments(name)}
    if flags & {"-p", "--prompt"} or os.environ.get("CI") == "true":
        return True
    terminal = "CONIN$" if os.name == "nt" else "/dev/tty"
    try:
        os.close(os.open(terminal, os.O_RDONLY))
    except OSError:
        return True
    return False


def path_advice() -> list[str]:
    """Return how the agent can run `ratchet`, if it is not on PATH."""
    if any(os.path.isfile(os.path.join(at, "ratchet")) for at in os.get_exec_path()):
        return []
    command = bundle.path("bin", "ratchet")
    if bundle.is_wheel():
        command = os.path.join(os.path.dirname(sys.executable), "ratchet")
    return [f"run `ratchet` as `{quoted(command)}`"]


def shell_advice(session: str, host_session: str | None) -> list[str]:
    """Return how the agent must run `ratchet`, on a host whose shell a hook cannot set up.

    `host_session` is the id that the host itself exports.
    """
    advice = path_advice()
    # An id that the host inherited from an outer session reaches its shell too, and comes first.
    inherited = os.environ.get("RATCHET_SESSION_ID") or os.environ.get("CLAUDE_CODE_SESSION_ID")
    # With no id at all, a command learns its session from the pending call.
    if (inherited or host_session or session) != session:
        advice.append(f"add `--session {quoted(session)}` to every `ratchet task` command")
    return advice


def export(session_id: str) -> None:
    """Name the session to its shell. Other hooks write to the same file, so it is appended to."""
    path = os.environ.get("CLAUDE_ENV_FILE")
    if not path:
        return
    lines = [f"export {name}={quoted(session_id)}" for name in ("RATCHET_SESSION_ID", _EXPORTED)]
    # These describe this session, not one that is started from its shell.
    lines += [f"unset {name}" for name in _LAUNCHER_SETTINGS if name in os.environ]
    block = "".join(f"{line}\n" for line in lines).encode()
    try:
        with open(path, "a+b", buffering=0) as file:
            file.seek(0)
            before = file.readall()
            if not before.endswith(block):
                if before and not before.endswith(b"\n"):
                    block = b"\n" + block
                file.write(block)
    except OSError:
        pass  # Commands fall back on the host's own variable.


def quoted(word: str) -> str:
    """Quote a word for a shell, as `shlex.quote` does, but without importing `re`."""
    if word.isascii() and word.translate(dict.fromkeys(b"-_./")).isalnum():
        return word
    return "'" + word.replace("'", "'\\''") + "'"

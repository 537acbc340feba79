"""What a hook's environment says about its session, and what it exports to the agent's shell."""

import os

# Set beside the exported id. A host started from that shell inherits both, and so can tell an
# outer session's id from one that a launcher chose for it.
_EXPORTED = "RATCHET_EXPORTED_ID"
_LAUNCHER_SETTINGS = ("RATCHET_SESSION_MODE", "RATCHET_LAUNCHED_BY")


def chosen_id() -> str | None:
    """The id that a launcher gave this session, if one did."""
    chosen = os.environ.get("RATCHET_SESSION_ID")
    return chosen if chosen and chosen != os.environ.get(_EXPORTED) else None


def mode() -> str:
    chosen = os.environ.get("RATCHET_SESSION_MODE", "")
    if chosen in ("interactive", "headless"):
        return chosen
    if attended := os.environ.get("CLAUDE_CODE_SESSION_ATTENDED"):
        return "headless" if attended == "0" else "interactive"
    scripted = os.environ.get("CLAUDE_CODE_ENTRYPOINT", "").startswith("sdk")
    return "headless" if scripted else "interactive"


def launcher() -> str:
    return "platform" if os.environ.get("RATCHET_LAUNCHED_BY") == "platform" else "user"


def host_pid() -> int | None:
    pid = os.environ.get("CLAUDE_PID", "")
    return int(pid) if pid.isdecimal() and len(pid) < 10 else None


def export(session_id: str) -> None:
    """Name the session to its shell. Other hooks write to the same file, so it is appended to."""
    path = os.environ.get("CLAUDE_ENV_FILE")
    if not path:
        return
    lines = [f"export {name}={_quoted(session_id)}" for name in ("RATCHET_SESSION_ID", _EXPORTED)]
    # These describe this session, not one that is started from its shell.
    lines += [f"unset {name}" for name in _LAUNCHER_SETTINGS if name in os.environ]
    block = "".join(f"{line}\n" for line in lines).encode()
    try:
        with open(path, "a+b", buffering=0) as file:
            file.seek(0)
            before = file.readall()
            if not before.endswith(block):
                file.write(block if before[-1:] in (b"", b"\n") else b"\n" + block)
    except OSError:
        pass  # Commands fall back on the host's own variable.


def _quoted(word: str) -> str:
    """`shlex.quote`, which would import `re`."""
    if word.isascii() and word.replace("-", "").replace("_", "").isalnum():
        return word
    return "'" + word.replace("'", "'\\''") + "'"

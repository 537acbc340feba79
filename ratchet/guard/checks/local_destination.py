"""Whether the last operand is a local path, and not a bucket or a remote such as `s3://x`."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ratchet.guard.matching import Command


def holds(command: "Command") -> bool:
    destination = "".join(command.operands[-1:])
    has_drive = destination[1:3] in (":\\", ":/")
    return has_drive or ":" not in destination.partition("/")[0]

"""Checks whether a copy goes to a local path, and not to a bucket or a remote such as `s3://x`."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ratchet.guard.matching import CommandLine


def holds(command: "CommandLine") -> bool:
    # The last operand may be an option's value, so all that follow the source count.
    return all(_is_local(operand) for operand in command.operands[1:])


def _is_local(name: str) -> bool:
    has_drive = name[1:3] in (":\\", ":/")
    return has_drive or ":" not in name.partition("/")[0]

"""Checks whether every operand has the name of something made for tests."""

from ratchet.guard.checks.test_database import is_test_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ratchet.guard.matching import CommandLine


def holds(command: "CommandLine") -> bool:
    return bool(command.operands) and all(is_test_name(name) for name in command.operands)

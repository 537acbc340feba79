"""Interpreters that may be given their program in the command itself."""

from ratchet.shell import inline

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ratchet.shell import ProgramRun
    from ratchet.shell.options import Options


def interpreter(run: "ProgramRun") -> None:
    inline.follow(run)


def one_liner(run: "ProgramRun", options: "Options") -> None:
    """Perl and Ruby may also read or rewrite their operands."""
    from ratchet.shell.programs import readers

    readers.one_liner(run, options)
    inline.follow(run)

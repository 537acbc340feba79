"""Reads a `ratchet` command line, as far as the guard needs to, without importing click."""

from ratchet.shell.options import Options, parse

_SPEC = (
    "--session= --why= --body= --title= --status= --tag= --parent= --after= --proof= --limit= "
    "-c= -p= --force --remove --unreviewed --as-owner"
)


def read(args: list[str]) -> Options:
    """The operands begin with the command's words, such as `task` and `claim`."""
    return parse(args, _SPEC)

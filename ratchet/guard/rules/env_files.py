"""Reading or writing `.env` files, which hold secrets."""

import os

from ratchet.guard.call import BLOCK, Call
from ratchet.shell import CHMOD, READ, paths, programs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ratchet.guard.call import Objections
    from ratchet.shell import Run

_TEMPLATES = {"example", "sample", "template"}
_NOT_OPENED = ("exclude", "ignore", "skip", "title", "body", "message", "name", "search", "grep")


def objections(call: Call) -> "Objections":
    for touch in call.touches:
        secrets = [path for path in (touch.named, touch.path) if _is_secret(path)]
        if secrets and touch.verb != CHMOD:
            yield _block("read" if touch.verb == READ else "change", secrets[0])
    for run in call.runs:
        for path in _given_to_unknown_program(run):
            yield _block(f"let `{run.name}` read", path)


def _block(doing: str, path: str) -> tuple[str, str]:
    return BLOCK, (
        f"This would {doing} {paths.shown(os.path.basename(path))}, which holds secrets. "
        "Use .env.example instead, or ask the owner."
    )


def _is_secret(path: str) -> bool:
    name = os.path.basename(path).lower().lstrip("*")
    is_env = name == ".env" or name.startswith((".env.", ".env*"))
    # Some people call their virtual environment `.env`.
    return is_env and _TEMPLATES.isdisjoint(name.split(".")) and not os.path.isdir(path)


def _given_to_unknown_program(run: "Run") -> list[str]:
    """A program with no row in the table is taken to open an existing file that it is given."""
    if programs.row_of(run.name):
        return []
    found = []
    for before, arg in zip(run.argv, run.argv[1:], strict=False):
        option, _, name = arg.rpartition("=")
        option = option or (before if before.startswith("-") else "")
        path = paths.absolute(run.cwd, name)
        is_opened = not any(word in option for word in _NOT_OPENED)
        if is_opened and _is_secret(path) and os.path.isfile(path):
            found.append(path)
    return found

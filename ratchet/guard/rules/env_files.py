"""Reading or writing `.env` files, which hold secrets.

Under `strict` any use of one is stopped. `env_harm` says which uses `standard` stops.
"""

import os

from ratchet.guard import places
from ratchet.guard.call import BLOCK, Call
from ratchet.guard.secret_names import is_env_file
from ratchet.shell import CHMOD, READ, paths, programs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ratchet.guard.call import Objections
    from ratchet.shell import Run, Touch

_NOT_OPENED = ("exclude", "ignore", "skip", "title", "body", "message", "name", "search", "grep")


def objections(call: Call) -> "Objections":
    if call.is_standard:
        from ratchet.guard.rules import env_harm

        yield from env_harm.objections(call)
        return
    for touch in call.touches:
        if name := protected_name(call, touch):
            yield _block("read" if touch.verb == READ else "change", name)
    for run in call.runs:
        for path in _given_to_unknown_program(run):
            if not places.is_scratch(call, paths.real(path)):
                yield _block(f"let `{run.name}` read", _name(path))


def protected_name(call: Call, touch: "Touch") -> str | None:
    """Return the name of the `.env` file that is touched, unless it is in scratch space."""
    found = [path for path in (touch.named, touch.path) if is_env_file(path)]
    if not found or touch.verb == CHMOD or places.is_scratch(call, touch.path):
        return None
    return _name(found[0])


def _name(path: str) -> str:
    return paths.shown(os.path.basename(path))


def _block(doing: str, name: str) -> tuple[str, str]:
    problem = f"This would {doing} {name}, which holds secrets."
    return BLOCK, f"{problem} Use .env.example instead, or ask the owner."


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
        if is_opened and is_env_file(path) and os.path.isfile(path):
            found.append(path)
    return found

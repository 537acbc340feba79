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
    from ratchet.shell import ProgramRun, Touch

_NOT_OPENED = ("exclude", "ignore", "skip", "title", "body", "message", "name", "search", "grep")


def objections(call: Call) -> "Objections":
    if call.is_standard:
        return _standard_objections(call)
    return _strict_objections(call)


def _standard_objections(call: Call) -> "Objections":
    from ratchet.guard.rules import env_harm

    uses: list[tuple[ProgramRun | None, Touch]] = [
        (run, t) for run in call.runs for t in run.touches
    ]
    if not uses:  # The call is to a file tool, which runs no program.
        uses = [(None, touch) for touch in call.touches]
    for run, touch in uses:
        name = _protected_name(call, touch)
        if name is None:
            continue
        problem = env_harm.harm(call, run, touch, name)
        if problem and not call.is_tracked(touch.path):
            yield BLOCK, problem


def _strict_objections(call: Call) -> "Objections":
    for touch in call.touches:
        name = _protected_name(call, touch)
        if name:
            doing = "read" if touch.verb == READ else "change"
            yield _block(doing, name)
    for run in call.runs:
        for path in _given_to_unknown_program(run):
            if not places.is_scratch(call, paths.real(path)):
                yield _block(f"let `{run.name}` read", _name(path))


def _protected_name(call: Call, touch: "Touch") -> str | None:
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


def _given_to_unknown_program(run: "ProgramRun") -> list[str]:
    """Return the `.env` files given to a program with no row, which is taken to open them."""
    if programs.row_of(run.name):
        return []
    found = []
    for before, arg in zip(run.argv, run.argv[1:], strict=False):
        option, _, name = arg.rpartition("=")
        if not option and before.startswith("-"):
            option = before
        path = paths.absolute(run.cwd, name)
        is_opened = not any(word in option for word in _NOT_OPENED)
        if is_opened and is_env_file(path) and os.path.isfile(path):
            found.append(path)
    return found

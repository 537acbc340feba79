"""What a path means in a folder. A path may hold UNKNOWN; what comes before that is resolved."""

import os

from ratchet.shell import UNKNOWN
from ratchet.vcs import checkout

MAX_LENGTH = 4096
# The name of a file that a search would pick, where none can be seen yet.
FOUND = UNKNOWN + ".found"


def absolute(cwd: str, name: str) -> str:
    """Return the path from the root, with `..` and links left as they are."""
    name = native(name, windows=os.name == "nt")
    if len(name) + len(cwd) > MAX_LENGTH:  # No system accepts it, and resolving it is quadratic.
        return UNKNOWN
    if name.startswith(UNKNOWN):
        return str(name)
    return os.path.join(cwd, name)


def native(name: str, *, windows: bool) -> str:
    """Spell a drive path in one way: `C:/x` on Windows, and elsewhere Git Bash's `/c/x`."""
    if not windows:
        if name[1:3] in (":\\", ":/") and name[0].isalpha():
            return f"/{name[0].lower()}" + name[2:].replace("\\", "/")
        return name
    if name == "/tmp" or name.startswith("/tmp/"):
        return os.environ.get("TEMP", "/tmp") + name[4:]
    drive = name.removeprefix("/cygdrive")
    if drive[:1] == "/" and drive[1:2].isalpha() and drive[2:3] in ("", "/"):
        return f"{drive[1].upper()}:/{drive[3:]}"
    return name


def real(path: str, *, follow: bool = True) -> str:
    """Resolve the path's links. `rm link` does not follow the last one, but `rm link/` does."""
    if UNKNOWN in path:
        folder = known_folder(path)
        if not folder:
            return path
        rest = path[len(folder) :].lstrip("/\\")
        return os.path.join(checkout.real_path(folder), rest)
    if path.startswith("/dev/") and ".." not in path:
        return path  # /dev/stdout is a link to wherever the hook's own output goes.
    folder, name = os.path.split(path)
    if follow or name in ("", ".", ".."):
        return checkout.real_path(path)
    return checkout.in_disk_case(os.path.join(os.path.realpath(folder), name))


def known_folder(path: str) -> str:
    """Return the folder that a partly unknown path is sure to begin in, or an empty string."""
    return os.path.dirname(path.partition(UNKNOWN)[0])


def within(path: str, folder: str) -> bool:
    """Return whether the path is the folder, or lies in it."""
    path = os.path.normcase(path)
    folder = os.path.normcase(folder)
    if checkout.DISK_MAY_IGNORE_CASE:  # Names that do not exist yet are still in any case.
        path = path.lower()
        folder = folder.lower()
    return path == folder or path.startswith(folder.rstrip(os.sep) + os.sep)


def relative(path: str, folder: str) -> str:
    """Return a path within the folder as git spells it. The folder itself is an empty string."""
    return path[len(folder) :].replace(os.sep, "/").strip("/")


def shown(path: str) -> str:
    """Return the path as a message shows it."""
    return path.replace(FOUND, "*").replace(UNKNOWN, "…")[-300:]

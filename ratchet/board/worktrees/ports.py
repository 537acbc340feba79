"""Each linked worktree's own `RATCHET_PORT`, so that servers in two of them never collide.

The number is noted in the worktree's git directory, so it lasts exactly as long as the worktree.
The state folder lists who took each number, which keeps different repos apart too.
"""

import os

from ratchet import home
from ratchet.vcs import checkout

VARIABLE = "RATCHET_PORT"
_NOTE = "ratchet-port"
_FOLDER = "ports"
# Below the ports that systems give to outgoing connections. The gaps are for a second server.
_PORTS = range(20000, 32000, 10)


def port_of(found: checkout.Checkout) -> int | None:
    """Return a linked worktree's port, choosing one at the first call. A main checkout has none."""
    if not found.is_linked:
        return None
    try:
        return _noted(found.root) or _assign(found)
    except OSError:
        return None  # A sandbox may keep either folder read-only.


def _noted(root: str) -> int | None:
    git_dir = checkout.git_dir_of(root)
    if git_dir is None:
        return None
    noted = checkout.first_line(os.path.join(git_dir, _NOTE))
    return int(noted) if noted.isdecimal() else None


def _assign(found: checkout.Checkout) -> int | None:
    from ratchet.files import lock

    home.make_folder(_FOLDER)
    with lock.held(home.path("ports.lock"), wait=30, doing="choosing a port"):
        port = _noted(found.root) or _free_port(found)
        if port:
            home.write(_FOLDER, str(port), data=os.fsencode(found.root))
            with open(os.path.join(found.git_dir, _NOTE), "w", encoding="ascii") as note:
                note.write(f"{port}\n")
        return port


def _free_port(found: checkout.Checkout) -> int | None:
    # The list in the state folder is out of date for a repo that has moved.
    taken = {_noted(root) for root in found.linked_roots()}
    first = int(home.key(found.root), 16) % len(_PORTS)
    ports = list(_PORTS)
    for port in ports[first:] + ports[:first]:
        holder = os.fsdecode(home.read(_FOLDER, str(port)))
        is_held = bool(holder) and _noted(holder) == port
        if port not in taken and not is_held:
            return port
    return None

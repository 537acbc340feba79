"""The kinds of place outside a checkout that several rules need to tell apart."""

import os

from ratchet.shell import paths

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ratchet.guard.call import Call


def temp_folders() -> list[str]:
    """Return the real paths of the folders for temporary files."""
    named = [os.environ.get(name, "") for name in ("TMPDIR", "TEMP", "TMP")]
    folders = [*named, "/tmp", "/var/tmp", "/dev/shm"]
    return [os.path.realpath(folder) for folder in folders if os.path.isabs(folder)]


def is_temp(path: str) -> bool:
    """Whether a real path lies in a temp folder. A home folder that lies in one does not count."""
    home = os.path.realpath(os.path.expanduser("~"))
    temps = [temp for temp in temp_folders() if paths.within(path, temp) and path != temp]
    if paths.within(path, home):
        temps = [temp for temp in temps if paths.within(temp, home) and temp != home]
    return bool(temps)


def is_scratch(call: "Call", path: str) -> bool:
    """Whether a real path is the agent's scratch space: in a temp folder, and not this repo's."""
    return is_temp(path) and call.checkout_of(path) is None

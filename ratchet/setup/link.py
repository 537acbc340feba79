"""Put a `ratchet` in `~/.local/bin`, for people who have only the plugin or a checkout."""

import os
import shlex
import sys
from pathlib import Path

from ratchet import bundle
from ratchet.errors import RatchetError
from ratchet.files import marks, user_files
from ratchet.setup import wiring
from ratchet.setup.change import SetupChange

_MARK = "# Written by `ratchet install link`."
_IS_WINDOWS = sys.platform == "win32"

# Each plugin update lands in a new folder, and the old ones linger for a while.
_FIND_CURRENT_VERSION = """\
# Runs the version of the plugin that Claude Code lists as installed, else the newest one.
versions={versions}
command=
for found in "$versions"/*/bin/ratchet; do
  [ -f "$found" ] || continue
  version=${{found%/bin/ratchet}}
  if grep -qF "${{version##*/}}\\"" "$versions/../../../installed_plugins.json" 2>/dev/null; then
    command=$found
    break
  fi
  if [ -z "$command" ] || [ "$found" -nt "$command" ]; then command=$found; fi
done"""

_CHECK = """\
if ! [ -f "$command" ]; then
  echo "ratchet: the copy that $0 runs is gone. Install ratchet again, or delete that file." >&2
  exit 1
fi"""


def path() -> Path:
    return Path.home() / ".local" / "bin" / "ratchet"


def is_on_path() -> bool:
    return os.path.realpath(path().parent) in map(os.path.realpath, os.get_exec_path())


def plan_install() -> list[SetupChange]:
    if path().resolve() == Path(sys.executable).parent.resolve() / "ratchet":
        return []  # pipx or uv has linked this very package.
    changes = _plan_script(path(), script(_MARK))
    if _IS_WINDOWS:
        for_powershell = (
            f"{_MARK}\n".encode() + Path(bundle.path("bin", "ratchet.ps1")).read_bytes()
        )
        changes += _plan_script(path().with_suffix(".ps1"), for_powershell)
    return changes


def _plan_script(link: Path, wanted: bytes) -> list[SetupChange]:
    if os.path.lexists(link) and not _is_ours(link):
        raise RatchetError(f"{link} is another program's. Move it away and run the command again.")
    if link.exists() and link.read_bytes() == wanted:
        return []
    return [
        SetupChange("write", str(link), lambda: user_files.replace(link, wanted, executable=True))
    ]


def plan_removal() -> list[SetupChange]:
    links = filter(_is_ours, (path(), path().with_suffix(".ps1")))
    return [SetupChange("remove", str(link), link.unlink) for link in links]


def runs_this_copy(script: Path) -> bool:
    """Return whether a file is a script that an install wrote, and that runs this copy."""
    plugin = wiring.cached_plugin()
    target = wiring.this_command()
    if plugin:
        target = shlex.quote(plugin.parent.as_posix())
    with script.open("rb") as file:
        head = file.read(8192)
    return marks.is_signed(os.fsdecode(head), "install") and os.fsencode(target) in head


def script(mark: str) -> bytes:
    """Return a script that runs this copy of Ratchet or, for a plugin, its current version."""
    plugin = wiring.cached_plugin()
    if plugin:
        find = _FIND_CURRENT_VERSION.format(versions=shlex.quote(plugin.parent.as_posix()))
    else:
        find = f"command={wiring.this_command()}"
    return wiring.command_script(f"{mark}\n{find}\n{_CHECK}", '"$command"')


def _is_ours(link: Path) -> bool:
    if link.is_symlink() or not link.is_file():
        return False
    return marks.is_signed(os.fsdecode(link.read_bytes()), "install link")

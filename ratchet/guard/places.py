"""The kinds of place outside a checkout that several rules need to tell apart."""

import os

from ratchet import hosts
from ratchet.shell import paths
from ratchet.vcs import checkout

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ratchet.guard.call import Call

_USER_CACHES = ("~/.cache", "~/Library/Caches", "~/.npm")
# Tools make these again, whether or not git has been told to ignore them.
_CACHE_NAMES = (
    "__pycache__ node_modules .venv .pytest_cache .mypy_cache .ruff_cache .hypothesis .tox .nox "
    ".cache .parcel-cache .turbo .next .nuxt .svelte-kit .gradle htmlcov .DS_Store"
)
_CACHE_ENDINGS = (".egg-info", ".pyc")
# These usually hold a build's output, but can also be the name of a folder of source files.
_OUTPUT_NAMES = ("build", "dist", "target", "coverage")


def temp_folders() -> list[str]:
    """Return the real paths of the folders for temporary files."""
    named = [os.environ.get(name, "") for name in ("TMPDIR", "TEMP", "TMP")]
    folders = [*named, "/tmp", "/var/tmp", "/dev/shm"]
    return [checkout.real_path(folder) for folder in folders if os.path.isabs(folder)]


def home_folder() -> str:
    """Return the real path of the user's home folder."""
    return _real("~")


def is_temp(path: str) -> bool:
    """Return whether a real path lies in a temp folder. A home folder there does not count."""
    home = home_folder()
    temps = [temp for temp in temp_folders() if paths.within(path, temp) and path != temp]
    if paths.within(path, home):
        temps = [temp for temp in temps if paths.within(temp, home) and temp != home]
    return bool(temps)


def is_scratch(call: "Call", path: str) -> bool:
    """Return whether a real path is scratch space: in a temp folder, and not this repo's."""
    return is_temp(path) and call.checkout_of(path) is None


def is_in_scratch_repo(call: "Call", path: str) -> bool:
    """Return whether a real path is scratch space, and so is any repo that it belongs to.

    A linked worktree in a temp folder shares its branches with a repo that may lie elsewhere.
    """
    if not is_scratch(call, path):
        return False
    found = checkout.enclosing(path)
    return found is None or is_temp(found.common_dir)


def is_hosts_own(path: str) -> bool:
    """Return whether a real path is in a host's folder of plans, memory, tasks or results."""
    for host in hosts.every():
        folder = _real(host.config_folder())
        if not paths.within(path, folder):
            continue
        names = paths.relative(path, folder).split("/")
        if any(_begins_with(names, pattern.split("/")) for pattern in host.agent_folders):
            return True
    return False


def is_record_of_scratch(call: "Call", path: str) -> bool:
    """Return whether a real path is in Claude Code's records of sessions in scratch space."""
    projects = os.path.join(_real(os.environ.get("CLAUDE_CONFIG_DIR") or "~/.claude"), "projects")
    if not paths.within(path, projects):
        return False
    name = paths.relative(path, projects).partition("/")[0]
    kept = (call.repo.main, call.repo.root, home_folder())
    if name.startswith(tuple(map(_record_name, kept))):
        return False
    return name.startswith(tuple(_record_name(temp) + "-" for temp in temp_folders()))


def is_user_cache(path: str) -> bool:
    """Return whether a real path lies in one of the user's folders for tools' caches."""
    folders = [*_USER_CACHES, os.environ.get("XDG_CACHE_HOME") or "~/.cache"]
    return any(paths.within(path, _real(folder)) for folder in folders)


def is_cache(name: str) -> bool:
    """Return whether a path within a checkout is, or lies in, a cache that a tool makes again."""
    caches = _CACHE_NAMES.split()
    return any(part in caches or part.endswith(_CACHE_ENDINGS) for part in name.split("/"))


def is_build_output(name: str) -> bool:
    """Return whether a path within a checkout is, or lies in, a folder named like build output."""
    return any(part in _OUTPUT_NAMES for part in name.split("/"))


def _record_name(folder: str) -> str:
    """Return the name under which Claude Code keeps the sessions that started in a folder."""
    name = ""
    for letter in folder:
        if not (letter.isascii() and letter.isalnum()):
            letter = "-"
        name += letter
    return name


def _begins_with(names: list[str], pattern: list[str]) -> bool:
    pairs = zip(pattern, names, strict=False)
    return len(names) >= len(pattern) and all(wanted in ("*", name) for wanted, name in pairs)


def _real(folder: str) -> str:
    return checkout.real_path(os.path.expanduser(folder))

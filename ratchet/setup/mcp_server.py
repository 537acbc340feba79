"""Register the MCP server with a host, or take it out again.

The entry runs a small launcher in the host's config folder. A plugin moves with every update, and
the launcher finds it.
"""

import os
import sys
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

from ratchet import windows
from ratchet.errors import RatchetError, UsageError
from ratchet.files import user_files
from ratchet.hosts.adapter import Adapter
from ratchet.setup import host_settings, link, toml_settings
from ratchet.setup.change import SetupChange
from ratchet.vcs import checkout

NAME = "torque"
_LAUNCHER = "ratchet-launcher"
_WHAT = f"the MCP server {NAME}"

Entry = dict[str, Any]


def plan_install(host: Adapter, named_roots: Sequence[str]) -> list[SetupChange]:
    """Plan the server's registration. Earlier roots and the user's own settings are kept."""
    file = Path(host.servers_path())
    present = _entry(file)
    if present is not None and not _is_ours(present):
        raise RatchetError(
            f"{file} has another server named {NAME}. Rename it and run the command again."
        )
    launcher = Path(host.path(_LAUNCHER))
    present_args = present["args"] if present else []
    roots = _roots(host, named_roots, present_args)
    flags = []
    if host.tells_server_its_project:
        flags.append("--project-root")
    for root in roots:
        flags += ["--root", root]
    # Whoever took --write out of the entry wants the server to stay read-only.
    if present is None or "--write" in present_args:
        flags.append("--write")
    if "--plain-names" in present_args:
        flags.append("--plain-names")
    # The host starts the shell itself, and Git for Windows leaves it off PATH.
    shell = windows.git_bash() if sys.platform == "win32" else "sh"
    start = {"command": shell, "args": [launcher.as_posix(), "mcp", *flags]}
    wanted = start | host.server_settings() | (present or {}) | start

    changes = []
    script = link.script(f"# Written by `ratchet install {host.name} --mcp`.")
    if not launcher.is_file() or launcher.read_bytes() != script:
        changes.append(
            SetupChange("write", str(launcher), lambda: user_files.replace(launcher, script))
        )
    if wanted != present:
        served = list(roots)
        if host.tells_server_its_project:
            served.insert(0, "the session's project")
        changes += _plan_entry(file, wanted, f"{_WHAT}, for {', '.join(served)}, in")
    return changes


def plan_removal(host: Adapter) -> list[SetupChange]:
    launcher = Path(host.path(_LAUNCHER))
    file = Path(host.servers_path())
    # A file that never held the server is not parsed, so a fault in it stops no other removal.
    if not launcher.exists() and not user_files.mentions(file, _LAUNCHER):
        return []
    changes = []
    if _is_ours(_entry(file)):
        changes += _plan_entry(file, None, f"{_WHAT} from")
    if launcher.exists():
        changes.append(SetupChange("remove", str(launcher), launcher.unlink))
    return changes


def _roots(host: Adapter, named: Sequence[str], present_args: list[Any]) -> list[str]:
    added = [os.path.realpath(os.path.expanduser(root)) for root in named]
    for root in added:
        if not os.path.isdir(root):
            raise UsageError(f"The root {root} is not a folder. Name one that exists.")
    if not (named or host.tells_server_its_project):
        here = checkout.find(".")
        if here:
            added = [(checkout.governing(".") or here).root]
    earlier = [str(root) for flag, root in pairwise(present_args) if flag == "--root"]
    roots = list(dict.fromkeys(earlier + added))
    if not (roots or host.tells_server_its_project):
        raise UsageError(
            f"{host.title} does not tell a server its project. "
            "Run this in a repo, or pass --root DIR."
        )
    return roots


def _entry(file: Path) -> Any:
    if file.suffix == ".toml":
        key = "mcp_servers"
        settings = toml_settings.read(file)
    else:
        key = "mcpServers"
        settings = host_settings.read(file)
    servers = settings.get(key, {})
    if not isinstance(servers, dict):
        host_settings.refuse(file, f'has a "{key}" that does not map names to servers')
    return servers.get(NAME)


def _is_ours(entry: object) -> bool:
    if not isinstance(entry, dict):
        return False
    args = entry.get("args")
    return isinstance(args, list) and any(str(arg).endswith(f"/{_LAUNCHER}") for arg in args)


def _plan_entry(file: Path, entry: Entry | None, what: str) -> list[SetupChange]:
    if file.suffix == ".toml":
        data = toml_settings.with_table(file, "mcp_servers", NAME, entry)
    else:
        settings = host_settings.read(file)
        servers = settings.setdefault("mcpServers", {})
        servers[NAME] = entry
        if entry is None:
            del servers[NAME]
        if not servers:
            del settings["mcpServers"]
        data = host_settings.encode(file, settings)
    if entry:
        return host_settings.plan_replacement(file, data, "write", what)
    return host_settings.plan_replacement(file, data, "remove", what)

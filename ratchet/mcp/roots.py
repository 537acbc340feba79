"""The folders in which a client may open a repo. The working directory is never one."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path

from ratchet.errors import UsageError
from ratchet.evidence.ledger import RuleViolation
from ratchet.vcs import checkout


def chosen(named: Sequence[str], *, project_root: bool, warn: Callable[[str], None]) -> list[str]:
    """Return the real paths of the roots from the flags or, with no flag, the environment."""
    given = list(named)
    if project_root:
        project = os.environ.get("CLAUDE_PROJECT_DIR")
        if not project:
            raise UsageError("--project-root needs CLAUDE_PROJECT_DIR. Set it, or pass --root DIR.")
        given.append(project)
    if not given:
        listed = os.environ.get("RATCHET_MCP_ROOTS", "").split(os.pathsep)
        given = [root for root in listed if root]
    if not given:
        raise UsageError(
            "The server has no root. Pass --root DIR or --project-root, or set RATCHET_MCP_ROOTS."
        )
    for root in given:
        if not os.path.isabs(root):
            raise UsageError(f"The root {root!r} is not absolute. Give its whole path.")
    # One repo that was deleted must not cost a host the others.
    missing = [root for root in given if not os.path.isdir(root)]
    if missing == given:
        raise UsageError(f"The root {missing[0]} is not a folder. Name one that exists.")
    for root in missing:
        warn(f"ratchet: the root {root} is not a folder, and is left out.")
    return [os.path.realpath(root) for root in given if root not in missing]


def checkout_at(path: str, roots: Sequence[str]) -> checkout.Checkout:
    """Return the checkout that a folder is in. Both must lie within a root."""
    real = _real_folder(path)
    # One reply for what is outside and what is missing, so that it tells nothing of the outside.
    if real is None or not _is_within(real, roots):
        raise RuleViolation(
            "OutsideRoots",
            f"That is no folder within the server's roots: {', '.join(roots)}. "
            "Give the absolute path of one, or start the server with another --root.",
        )
    found = checkout.governing(real) or checkout.find(real)
    if found is None:
        raise RuleViolation("NotARepository", f"{real} is not in a git repo. Run `git init` there.")
    if not _is_within(found.root, roots):
        raise RuleViolation(
            "OutsideRoots",
            f"The repo of {real} begins above the server's roots. "
            "Start the host at the top of the repo, or pass that folder as --root.",
        )
    return found


def _real_folder(path: str) -> str | None:
    try:
        # `realpath` follows each link before it reads the next component, `..` included.
        real = os.path.realpath(path, strict=True)
    except (OSError, ValueError):
        return None
    if os.path.isabs(path) and os.path.isdir(real):
        return real
    return None


def _is_within(real: str, roots: Sequence[str]) -> bool:
    return any(Path(real).is_relative_to(root) for root in roots)

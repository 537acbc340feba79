"""The text of each file that an install writes. For a shared file, it is only ratchet's block."""

import os

from ratchet import __version__
from ratchet.board import checks
from ratchet.config import Config
from ratchet.delivery.install import template, workflows
from ratchet.delivery.install.manifest import Manifest
from ratchet.delivery.install.places import FileSource, Obstructed
from ratchet.files import wildcard
from ratchet.project.tree import ProjectFiles
from ratchet.setup import skills
from ratchet.vcs.checkout import Checkout

NO_VENV = "TODO: the command that makes .venv, where there is none"
_TO_DO = {"lint": "the linter", "types": "the type checker", "test": "the tests"}


def framework(chosen: Manifest, config: Config, place: FileSource) -> dict[str, str]:
    """Return the text of each file that ratchet keeps up to date."""
    files = {
        **_manuals(chosen, place),
        **_skills(chosen),
        ".env.example": template.filled("env-example.txt"),
        ".gitignore": "".join(f"{pattern}\n" for pattern in untracked(config)),
        ".ratchet-version": f"{__version__}\n",
        "plan/README.md": template.filled("plan-readme.md"),
        "plan/examples/0001-export-orders.md": template.filled("plan-example.md"),
    }
    if chosen.github:
        main = config.repo.default_branch
        files |= workflows.wanted(chosen.profiles, main, chosen.source)
    return files


def generated(repo: Checkout) -> dict[str, str]:
    """Return the first version of each file that the project then owns."""
    return {
        "GATES.md": template.filled("gates.md", rows=_gate_rows(repo)),
        "memory/USER.md": template.filled("memory-user.md"),
        "memory/ARCHITECTURE.md": template.filled("memory-architecture.md"),
        "memory/MEMORY.md": template.filled("memory-facts.md"),
    }


def untracked(config: Config) -> list[str]:
    """Return git's patterns for what delivery leaves in a checkout, and for the token's file."""
    patterns = ["/.env", "/.ratchet/", "/.ratchet-owner"]
    folder = os.path.normpath(os.path.expanduser(config.repo.worktrees_dir))
    is_outside = os.path.isabs(folder) or folder.split(os.sep)[0] in (".", "..")
    if folder.isprintable() and not is_outside:
        patterns.append(f"/{wildcard.escape(folder.replace(os.sep, '/'))}/")
    return patterns


def _manuals(chosen: Manifest, place: FileSource) -> dict[str, str]:
    extras = [name for name in ("herd", "watcher") if name in chosen.profiles]
    parts = ["manual.md", *(f"manual-{name}.md" for name in extras)]
    pointer = template.filled("pointer.md")
    files = {
        "AGENTS.md": "\n".join(map(template.filled, parts)),
        "CLAUDE.md": pointer,
        "GEMINI.md": pointer.replace("@AGENTS.md", "@./AGENTS.md"),
    }
    if "claude-plugin" in chosen.profiles:
        files["CLAUDE.md"] += f"\n{template.filled('pointer-plugin.md')}"
    try:
        place.read("AGENTS.md")
    except Obstructed as obstacle:
        if obstacle.link in ("CLAUDE.md", "GEMINI.md"):  # One file under two names.
            files[obstacle.link] = files.pop("AGENTS.md")
    return files


def _skills(chosen: Manifest) -> dict[str, str]:
    hosts = [".agents"]
    if "claude-plugin" not in chosen.profiles:
        hosts.append(".claude")
    return {
        f"{host}/skills/{skill}/{name}": data.decode()
        for skill, files in skills.for_delivery().items()
        if skill != "ratchet-herd" or "herd" in chosen.profiles
        for name, data in files.items()
        for host in hosts
    }


def _gate_rows(repo: Checkout) -> str:
    found = checks.detect(ProjectFiles(repo))
    rows = []
    for kind in _TO_DO:
        commands = [check.command for check in found if check.kind == kind]
        # A folder's name is part of some commands, and could break out of its cell.
        cells = [f"`{line}`" for line in commands if line.isprintable() and "`" not in line]
        if not cells:
            rows.append((kind, f"TODO: the command that runs {_TO_DO[kind]}"))
        elif len(cells) == 1:
            rows.append((kind, cells[0]))
        else:
            rows += [(f"{kind}-{n}", cell) for n, cell in enumerate(cells, 1)]
    if any(".venv/" in cell for _, cell in rows):
        rows.insert(0, ("install", NO_VENV))
    return "\n".join(
        f"| {n} | {name} | {cell} | exit 0 |" for n, (name, cell) in enumerate(rows, 1)
    )

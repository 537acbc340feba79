"""Opt a repo in: `ratchet.toml`, git's exclude list, and a note in `CLAUDE.md`."""

import os
from pathlib import Path
from typing import NamedTuple

from ratchet import project
from ratchet.board import checks
from ratchet.config.schema import Repo
from ratchet.errors import RatchetError
from ratchet.files import marks, text, user_files
from ratchet.files.toml_edit import assignment
from ratchet.project.tree import ProjectFiles
from ratchet.vcs import checkout, git
from ratchet.vcs.checkout import CONFIG_NAME, Checkout

_CONFIG = """\
# Ratchet is on in this repo, and in its worktrees, while this file exists.

[repo]
# The branch that work is merged into.
{default_branch}
# The folder in which tasks get their own git worktrees.
{worktrees_dir}

[loop]
# What `ratchet torque` detects here. To choose for yourself, uncomment a line and edit it.
# {test_command}
# targets = [{targets}]

{features}[guardrails]
{profile}# Ids of rules to turn off; `ratchet guardrails list` shows them all.
off = []

# A rule of your own:
# [[guardrails.rules]]
# name = "no-publish"
# match = '^npm publish\\b'
# message = "Releases go through CI. Open a pull request instead."
"""

_PROFILE = """\
# "standard" stops a call only if something would be lost, leaked or written in the wrong place.
# "strict" also keeps agents' edits out of the main checkout, and gives no benefit of the doubt.
profile = "{}"
"""

_FEATURES = """\
[review]
# An open review flag, such as a weakened test, also holds up `status done` and `deliver merge`.
strict = true

[undo]
# Save a checkpoint around each tool call that may change files, so `ratchet undo` can take it back.
enabled = true

"""

_ASKED = "You are asked before it wipes a database, destroys infrastructure or publishes a package."
ENFORCED = {
    "standard": (
        "Profile standard: an agent is stopped before it loses work or shows a secret.",
        _ASKED,
        "It may edit the main checkout, unless its session works in a worktree.",
    ),
    "strict": (
        "Profile strict: an agent is stopped whenever it could lose work or show a secret.",
        _ASKED,
        "It must edit in a worktree, read long files in parts, and run Python from the venv.",
    ),
}

_WORKTREES = Repo.worktrees_dir
_TARGETS_SHOWN = 8
_AGENTS_BLOCK = "agents"
_AGENTS_NOTE = """\
A subagent pays off when the reading is long and the answer is short. Give `ratchet:reader` a big
file and one question, and `ratchet:researcher` a question about PDFs. Read a short file, or one
that you are about to edit, yourself.
"""


class OptedIn(NamedTuple):
    config: Path
    instructions: Path | None
    """`CLAUDE.md`, if the note was added to it."""


def require_room(repo: Checkout, *, force: bool) -> None:
    """Refuse if the config cannot be written, or would replace one without `force`."""
    config = Path(repo.main, CONFIG_NAME)
    if config.is_dir():
        raise RatchetError(f"{config} is a folder. Move it away and run the command again.")
    if os.path.lexists(config) and not force:
        raise RatchetError(f"{config} already exists. Edit it, or pass --force to start afresh.")


def is_untouched(repo: Checkout, profile: str) -> bool:
    """Return whether the config is exactly what `opt_in` writes for a profile."""
    config = Path(repo.main, CONFIG_NAME)
    return config.is_file() and config.read_bytes() == _content(repo, profile).encode()


def opt_in(repo: Checkout, *, force: bool, profile: str | None = None) -> OptedIn:
    """Write Ratchet's files in the main checkout, whose config governs every worktree."""
    require_room(repo, force=force)
    config = Path(repo.main, CONFIG_NAME)
    content = _content(repo, profile)
    git.exclude(repo.common_dir, f"/{_WORKTREES}/", "/.ratchet/")
    instructions = _add_agents_note(Path(repo.main, "CLAUDE.md"))
    # The config comes last, so that a failed attempt can be repeated without --force.
    if config.is_symlink():
        config.unlink()  # A cloned repo's link may point at any file of the user's.
    user_files.replace(config, content.encode())
    return OptedIn(config, instructions)


def _content(repo: Checkout, profile: str | None) -> str:
    tree = ProjectFiles(checkout.find(repo.main) or repo)
    tests = checks.tests_as_command(checks.find(tree, on_malformed=lambda _: None))
    sources = project.detect(tree).source_paths
    features = ""
    profile_lines = ""
    if profile:
        features = _FEATURES
        profile_lines = _PROFILE.format(profile)
    return _CONFIG.format(
        default_branch=assignment("default_branch", git.default_branch(repo.main)),
        worktrees_dir=assignment("worktrees_dir", _WORKTREES),
        test_command=f"defaults.{assignment('test_command', tests)}",
        targets=", ".join(map(_target, sources[:_TARGETS_SHOWN])),
        features=features,
        profile=profile_lines,
    )


def _target(path: str) -> str:
    path = text.one_line(path)
    return f"{{ {assignment('name', path.rstrip('/'))}, {assignment('path', path)} }}"


def _add_agents_note(path: Path) -> Path | None:
    if os.path.lexists(path):
        if path.is_symlink() or not path.is_file() or not os.access(path, os.W_OK):
            return None
        if marks.has_block(text.decode(path.read_bytes()), _AGENTS_BLOCK):
            return None
    begin, end = marks.block_edges(_AGENTS_BLOCK, path.suffix)
    user_files.add_instructions(path, f"{begin}\n{_AGENTS_NOTE}{end}\n")
    return path

"""Delivery's skills in the user's own folders, for every repo on the machine."""

from pathlib import Path

from ratchet.setup import claude, own_folders, skills
from ratchet.setup.change import SetupChange


def plan(host: str, *, remove: bool) -> list[SetupChange]:
    parent = Path.home() / ".agents" / "skills"
    if host == "claude":
        parent = claude.config_folder() / "skills"
    folders = skills.for_delivery()
    if not remove:
        return own_folders.plan_skill_folders(parent, folders)
    others = tuple(path.name for path in parent.glob("*") if path.name not in folders)
    return own_folders.plan_skills_removal(parent, keep=others)

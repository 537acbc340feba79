"""The plugin's skills, and the shell commands that a page shows."""

import re

from tests.support.run import ROOT

SKILLS = ROOT / "skills"
STEPS = [
    "lock", "unknowns", "auction", "cut", "decide", "build", "attack", "patch", "verify", "compile",
]  # fmt: skip
FOR_PEOPLE = [
    "loop", "evolve", "mechanism", "burn", "push", "status", "handoff", "repo-audit", "qa-ledger",
    "prompt-audit",
]  # fmt: skip
DELIVERY = ["plan", "sync", "next", "metrics", "memory", "herd", "update", "uninstall"]
ALL = ["ignite", *STEPS, *FOR_PEOPLE]


def page(name):
    """A skill's file, or else an agent's."""
    path = SKILLS / name / "SKILL.md"
    path = path if path.exists() else ROOT / "agents" / f"{name}.md"
    return path.read_text(encoding="utf-8")


def heading(name):
    return re.search(r"^# .+", page(name), re.M)[0]


def commands(text):
    """Each line of a shell block and each span that calls ratchet, in the order of reading."""
    found = re.findall(r"^```sh\n(.*?)^```|`(ratchet [^`]+)`", text, re.M | re.S)
    return [line for block, span in found for line in block.splitlines() or [span]]

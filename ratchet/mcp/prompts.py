"""The skills, served as prompts to a client that has no skills of its own."""

import re
from pathlib import Path
from typing import NamedTuple

from ratchet import bundle
from ratchet.files import text
from ratchet.mcp.handles import InvalidRequest

ARGUMENT = "arguments"


class Skill(NamedTuple):
    folder: Path
    description: str
    body: str

    def prompt(self, arguments: str) -> str:
        """Return the skill's text as a host would give it to the model."""
        body = self.body.replace("${CLAUDE_PLUGIN_ROOT}", bundle.path())
        body = body.replace("${CLAUDE_SKILL_DIR}", str(self.folder))
        if arguments and "$ARGUMENTS" not in body:
            body += "\n\nARGUMENTS: $ARGUMENTS"
        body = body.replace("$ARGUMENTS", arguments)
        return f"Base directory for this skill: {self.folder}\n\n{body}"


def skills() -> dict[str, Skill]:
    files = sorted(Path(bundle.path("skills")).glob("*/SKILL.md"))
    return {file.parent.name: _read(file) for file in files}


def named(name: str) -> Skill:
    skill = skills().get(name)
    if skill:
        return skill
    raise InvalidRequest(f"There is no prompt {name[:80]!r}. See prompts/list.")


def _read(file: Path) -> Skill:
    header, _, body = text.decode(file.read_bytes()).partition("\n---\n")
    described = re.search(r"""^description: *(["']?)(.*)\1$""", header, re.MULTILINE)
    description = described[2] if described else ""
    return Skill(file.parent, description, body.strip())

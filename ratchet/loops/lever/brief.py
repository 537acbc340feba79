"""RATCHET.md: the goal, the lever, the constraints and the context."""

import posixpath
import re
from collections.abc import Sequence
from dataclasses import dataclass

from ratchet.errors import RatchetError
from ratchet.files import inputs, markdown, text, user_files
from ratchet.loops.judges import OFF_LIMITS
from ratchet.loops.lever import constraints
from ratchet.loops.lever.place import BRIEF, Place

_LOWER = "Lower is better."
_HEADING = re.compile(
    r"(#*)[\s*]*(goal|lever|constraint|context|direction)s?[\s*:#]*", re.IGNORECASE
)


@dataclass(frozen=True)
class Brief:
    goal: str
    lever: str
    """From the root, with forward slashes."""
    constraints: Sequence[str]
    context: Sequence[str]
    lower_is_better: bool = False

    @property
    def warnings(self) -> list[str]:
        return list(filter(None, map(constraints.near_miss_warning, self.constraints)))

    def as_markdown(self) -> str:
        parts = {
            "Goal": [self.goal],
            "Lever": [f"The file at {self.lever}"],
            "Constraints": [f"- {each}" for each in self.constraints],
            "Context": [f"- {each}" for each in self.context],
        }
        if self.lower_is_better:
            parts["Direction"] = [_LOWER]
        return "\n".join("\n".join([f"# {name}", *lines, ""]) for name, lines in parts.items())

    def context_files(self, place: Place) -> list[str]:
        named = dict.fromkeys(path for line in self.context for path in place.files_named_in(line))
        return [p for p in named if p != self.lever and not place.is_withheld(place.root / p)]


def read(place: Place) -> Brief:
    place.require_set_up()
    path = place.folder / BRIEF
    source = inputs.read_text(path)
    try:
        return parse(source, place)
    except RatchetError as error:
        raise RatchetError(f"{place.shown(path)}: {error}") from None


def make_lower_better(place: Place) -> None:
    """Write the direction into the brief, so that a later run cannot climb back up."""
    if read(place).lower_is_better:
        return
    path = place.writable(place.folder / BRIEF)
    if _directions(_sections(inputs.read_text(path))["direction"]):
        raise RatchetError(
            f"{place.shown(path)} says that higher is better. Change that, or drop the flag."
        )
    user_files.append(path, f"# Direction\n{_LOWER}\n", blank_lines=1)


def parse(source: str, place: Place) -> Brief:
    sections = _sections(source.replace("\xa0", " "))  # As pasted from a web page.
    for needed in ("goal", "lever"):
        if not sections[needed]:
            raise RatchetError(f"There is nothing under `# {needed.title()}`. Add that section.")
    for line in sections["constraint"]:
        constraints.parse(line)
    lever = _lever(sections["lever"], place)
    goal = " ".join(sections["goal"])
    is_lower = _is_lower_better(sections["direction"])
    return Brief(goal, lever, sections["constraint"], sections["context"], is_lower)


def _directions(lines: list[str]) -> set[str]:
    return set(re.findall(r"(low|high)er[\s_-]+is[\s_-]+better", " ".join(lines).lower()))


def _is_lower_better(lines: list[str]) -> bool:
    said = _directions(lines)
    if len(said) > 1:
        raise RatchetError("`# Direction` says both lower and higher is better. Keep one of them.")
    return "low" in said


def _sections(source: str) -> dict[str, list[str]]:
    names = ("goal", "lever", "constraint", "context", "direction", "")
    sections: dict[str, list[str]] = {name: [] for name in names}
    current = ""
    depth = 0
    # People put a path or a command in a fence, and mean it.
    for line in markdown.parse(source, fences=False).lines:
        heading = _HEADING.fullmatch(line.text)
        if heading:
            current = heading[2].lower()
            depth = len(heading[1])
        elif line.level:
            if line.level <= depth:
                current = ""
        elif current != "constraint" and line.starts_item and constraints.parse(line.words):
            raise RatchetError(
                f"Line {line.number} would not be enforced. Put it under # Constraints."
            )
        elif line.words and not re.fullmatch(r"[-=]{3,}", line.words):
            sections[current].append(line.words)
    return sections


def _lever(lines: list[str], place: Place) -> str:
    """Return the one file that the lines under `# Lever` name."""
    written = [re.sub(r"(?i)^.*?\bthe\s+file\s+at:?\s+", "", line) for line in lines]
    named = list(dict.fromkeys(path for line in written for path in _paths(line, place)))
    if not named:
        raise RatchetError(
            f"The lever, {written[0]}, is not a file in {place.root}. "
            "Create it, or correct the path."
        )
    if len(named) > 1:
        raise RatchetError(f"A lever is one file, but {text.some(named)} are named. Choose one.")
    if posixpath.basename(named[0]) in OFF_LIMITS or place.is_withheld(place.root / named[0]):
        raise RatchetError(f"No loop may change {named[0]}. Choose another lever.")
    return named[0]


def _paths(line: str, place: Place) -> list[str]:
    whole = place.file_named(line) or place.file_named(line.rstrip("."))
    if whole:
        return [whole]
    return place.files_named_in(line)

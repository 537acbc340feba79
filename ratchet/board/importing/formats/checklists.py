"""A Markdown file of checkboxes, such as `TODO.md`, or a spec-kit or OpenSpec `tasks.md`."""

import re
from dataclasses import dataclass, field

from ratchet.board.importing import boxes, fields, front_matter
from ratchet.board.importing.boxes import Box
from ratchet.board.importing.model import SourceFile, SourceTask, Stage, Tracker
from ratchet.board.tasks import DEFAULT_PRIORITY
from ratchet.files import markdown

_LEGEND_LABEL = re.compile(r"(?:task|status|progress|checkbox)*(?:legend|key|markers|symbols)")
_DEFINITION = re.compile(r"(?:=|means\b|indicates\b)")
_ANOTHER_BOX = re.compile(r"\[.?\]")
_LEGEND_WORDS = ("incomplete", "notdone", "unchecked", "checked", "notcompleted")
_NUMBERING = re.compile(r"^\W*\d+(?:\.\d+)*[.):]?\s+")
_PRIORITY = re.compile(r"\bpriority\W+(\w+)", re.I)


@dataclass
class _HeadedLines:
    """A heading, the lines up to the next one, and the sections that enclose it."""

    heading: markdown.MarkdownLine | None
    outer: list["_HeadedLines"]
    lines: list[markdown.MarkdownLine] = field(default_factory=list)
    boxes: list[Box] = field(default_factory=list)
    prose: str = ""
    is_kept: bool = False

    @property
    def title(self) -> str:
        return self.heading.words if self.heading else ""

    @property
    def level(self) -> int:
        return self.heading.level if self.heading else 0


def read(file: SourceFile) -> Tracker:
    """Turn the file's headings and checkboxes into tasks, leaving out any legend."""
    _, rest = front_matter.split(file.text)
    source = "\n" * (file.text.count("\n") - rest.count("\n")) + rest
    document = markdown.parse(source, underlines=True)
    typed = source.split("\n")
    sections = _sections(document.lines)
    legend: list[Box] = []
    for section in sections:
        found = boxes.find_all(section.lines)
        explaining = _legend(section, found, document.lines)
        legend += explaining
        section.boxes = [box for box in found if box not in explaining]
        section.prose = _prose(section, typed)

    tracker = Tracker()
    for section in sections:
        if section.title:
            tracker.tasks += _of_heading(section, file.name)
        else:
            tracker.tasks += _of_loose_boxes(section, file.name)
    tracker.warnings = _warnings(sections, legend, file.name)
    if document.unclosed:
        line, closer = document.unclosed
        tracker.warnings.append(
            f"{file.name}, line {line}: no {closer} closes this, so the boxes after it were read."
        )
    return tracker


def _sections(lines: list[markdown.MarkdownLine]) -> list[_HeadedLines]:
    found = [_HeadedLines(None, [])]
    for line in lines:
        if not line.level:
            found[-1].lines.append(line)
            continue
        last = found[-1]
        outer = [each for each in [*last.outer, last] if 0 < each.level < line.level]
        found.append(_HeadedLines(line, outer))
    return found


def _legend(
    section: _HeadedLines, found: list[Box], lines: list[markdown.MarkdownLine]
) -> list[Box]:
    """Return the boxes that only explain what a mark means."""
    legend = []
    for run in _runs(found):
        before = reversed(lines[max(0, run[0].start - 3) : run[0].start - 1])
        label = next((line.words for line in before if line.words), section.title)
        if _is_legend(run, fields.letters_and_digits(label), section, lines):
            legend += run
        else:
            legend += [box for box in run if _defines_mark(box.text)]
    return legend


def _is_legend(
    run: list[Box], label: str, section: _HeadedLines, lines: list[markdown.MarkdownLine]
) -> bool:
    # A legend shows each mark once, which a real list of any length does not.
    if len({box.mark for box in run}) < len(run):
        return False
    if _LEGEND_LABEL.fullmatch(label):
        return True
    if sum(_names_status(box.text) for box in run) < 2:
        return False
    if len(run) > 2 or label.endswith(("legend", "key", "conventions")):
        return True
    # Two such boxes may be real, unless they stand apart at the top.
    return section.level <= 1 and any(map(boxes.box_on, lines[run[-1].end :]))


def _runs(found: list[Box]) -> list[list[Box]]:
    """Group the boxes that follow each other with no line between."""
    runs: list[list[Box]] = []
    for box in found:
        if runs and runs[-1][-1].end + 1 == box.start:
            runs[-1].append(box)
        else:
            runs.append([box])
    return runs


def _defines_mark(words: str) -> bool:
    """Return whether a box's text is such as `= done`, `- done` or `open, [x] done`."""
    if _DEFINITION.match(words):
        return True
    parts = _ANOTHER_BOX.split(words)
    is_set_off = len(parts) > 1 or words.startswith(("-", ":", "\u2013", "\u2014"))
    return is_set_off and all(map(_names_status, parts))


def _names_status(words: str) -> bool:
    plain = fields.letters_and_digits(words).removesuffix("task")
    return plain in _LEGEND_WORDS or (bool(plain) and fields.stage_of(plain) is not Stage.UNKNOWN)


def _prose(section: _HeadedLines, typed: list[str]) -> str:
    """Return a section's text as it was typed, without its boxes and its outer dividers."""
    used = {line.number for box in section.boxes for line in box.lines}
    kept = "\n".join(typed[line.number - 1] for line in section.lines if line.number not in used)
    kept = re.sub(r"\A\s*[-=]{3,}$|^-{3,}\s*\Z", "", kept, flags=re.M)
    return re.sub(r"\n{3,}", "\n\n", kept).strip("\n").rstrip()


def _of_heading(section: _HeadedLines, name: str) -> list[SourceTask]:
    """Return the task that a heading is, if it has boxes under it or begins with one."""
    assert section.heading
    own = boxes.box_on(section.heading)
    if not (own or section.boxes):
        return []
    title = own.text if own else section.title
    task = _task(title, section.heading, section.boxes, name)
    if own:
        task.stage = _stage_of(own)
    elif all(box.is_ticked for box in section.boxes):
        task.stage = Stage.DONE

    # A heading such as a phase's has no boxes of its own, but says what those below it are for.
    context = [outer for outer in section.outer if outer.level > 1 and not outer.boxes]
    under = " > ".join(outer.title for outer in section.outer)
    texts = [*(outer.prose for outer in context), section.prose]
    task.body = fields.body("\n\n".join(filter(None, texts)), {}, fields.details({"under": under}))
    for each in (*context, section):
        each.is_kept = True
    named = _PRIORITY.search(f"{section.title} {under}")
    if named:
        task.priority = fields.known_priority(named[1]) or DEFAULT_PRIORITY
    return [task]


def _of_loose_boxes(section: _HeadedLines, name: str) -> list[SourceTask]:
    """Return a task for each box under no heading. The boxes nested in it are its checklist."""
    groups: dict[int, list[Box]] = {}
    for box in section.boxes:
        line = box.lines[0]
        top = next((start for start in line.items if start in groups), line.number)
        groups.setdefault(top, []).append(box)
    used = {line.number for box in section.boxes for line in box.lines}
    remarks: dict[int | None, list[str]] = {}
    for line in section.lines:
        if line.text and line.number not in used:
            owner = next((start for start in line.items if start in groups), None)
            remarks.setdefault(owner, []).append(line.text)
    section.is_kept = None not in remarks

    found = []
    for top, (box, *nested) in groups.items():
        task = _task(box.text, box.lines[0], nested, name)
        task.body = "\n".join(remarks.get(top, ()))
        task.stage = _stage_of(box)
        found.append(task)
    return found


def _stage_of(box: Box) -> Stage:
    return Stage.DONE if box.is_ticked else Stage.LATER


def _task(title: str, line: markdown.MarkdownLine, items: list[Box], name: str) -> SourceTask:
    # People renumber headings and add ticks to them, so only the words make the id.
    words = re.findall(r"\w+[+#]*", _NUMBERING.sub("", title).casefold())
    return SourceTask(
        id=" ".join(words) or title,
        title=fields.title(title),
        where=f"{name}, line {line.number}",
        checklist=[box.as_item() for box in items],
        signature="\n".join(box.text for box in items) or title,
    )


def _warnings(sections: list[_HeadedLines], legend: list[Box], name: str) -> list[str]:
    unread = [each.title or "the top" for each in sections if each.prose and not each.is_kept]
    odd = [box for each in sections for box in each.boxes if box.mark and not box.is_ticked]
    return [
        *fields.warning_about(f"{name}: Text that belongs to no checkbox was left out", unread),
        *fields.warning_about(
            f"{name}: Boxes that are a legend were left out", _line_names(legend)
        ),
        *fields.warning_about(
            f"{name}: Boxes with another mark than x are unticked", _line_names(odd)
        ),
    ]


def _line_names(found: list[Box]) -> list[str]:
    return [f"line {box.start}" for box in found]

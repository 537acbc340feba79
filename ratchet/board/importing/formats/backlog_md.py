"""Backlog.md's `backlog` folder, which has a Markdown file for each task."""

import re
from pathlib import Path

from ratchet.board.importing import boxes, fields, front_matter
from ratchet.board.importing.front_matter import as_list, as_text
from ratchet.board.importing.model import BadImport, SourceFile, SourceTask, Stage, Tracker, located
from ratchet.config import loader
from ratchet.files import inputs, markdown

# Live tasks come first, because an archived task's id may have been given out again.
FOLDERS = ("tasks", "completed", "drafts", "archive/tasks", "archive/drafts")
_CONFIGS = ("config.yml", "config.yaml", "../backlog.config.yml")
_NOT_DETAILS = (
    "id", "title", "status", "labels", "dependencies", "parent_task_id", "parent", "priority",
    "subtasks", "updated_date", "ordinal",
)  # fmt: skip
_ID = re.compile(r"([^\W\d]*)-?(\d+(?:\.\d+)*)")
_MARKER = re.compile(r"^<!-- *[A-Z_:]+:(?:BEGIN|END) *-->[ \t]*\n?", re.M)
_CRITERIA = re.compile(r"<!-- *AC:BEGIN *-->(.*?)<!-- *AC:END *-->\n*", re.S)
_CRITERIA_HEADING = re.compile(r"^#+ *Acceptance Criteria\b.*\n\s*(?=<!-- *AC:BEGIN)", re.M | re.I)
_COMMENTS = re.compile(
    r"(?:^## Comments\s*)?<!-- *COMMENTS:BEGIN *-->(.*?)<!-- *COMMENTS:END *-->\n*", re.S | re.M
)
_COMMENT_HEADER = re.compile(r"((?:^(?:author|created|index):.*\n)+)\s*^---$", re.M)


def read(folder: SourceFile) -> Tracker:
    """Read the tasks in a `backlog` folder, and warn of the files that are not tasks."""
    root = folder.path
    if root is None or not is_backlog(root):
        raise BadImport(folder.name, "it has no `tasks` folder. Give the `backlog` folder.")
    stages = _configured_stages(root)
    tracker = Tracker()
    others = []
    for part in FOLDERS:
        for path in sorted((root / part).rglob("*.md"), key=_natural_order):
            where = str(path)
            with located(where):
                task = _task(path, tracker.warnings)
            if task:
                task.stage = _stage(task.status, part, stages)
                tracker.tasks.append(task)
            else:
                others.append(path.relative_to(root).as_posix())
    tracker.warnings += fields.warning_about("Files that are not tasks were left out", others)
    _follow_renamed_ids(tracker.tasks)
    return tracker


def is_backlog(folder: Path) -> bool:
    return any((folder / part).is_dir() for part in FOLDERS)


def _configured_stages(root: Path) -> dict[str, Stage]:
    """Return the stage of each status in the config. They are in order, from new to finished."""
    path = next((root / name for name in _CONFIGS if (root / name).is_file()), None)
    if path is None:
        return {}
    with located(str(path)):
        statuses = as_list(front_matter.parse(inputs.read_text(path)).get("statuses"))
    stages = [fields.stage_of(status) for status in statuses]
    if stages and stages[0] is Stage.UNKNOWN:
        stages[0] = Stage.OPEN
    if Stage.DONE not in stages:
        unknown = [n for n, stage in enumerate(stages) if stage is Stage.UNKNOWN]
        if unknown and set(stages[unknown[-1] + 1 :]) <= {Stage.CANCELLED}:
            stages[unknown[-1]] = Stage.DONE
    return dict(zip(map(str.casefold, statuses), stages, strict=True))


def _stage(status: str, folder: str, configured: dict[str, Stage]) -> Stage:
    """Return a task's stage. Moving a file to another folder leaves its status as it was."""
    stage = configured.get(status.casefold()) or fields.stage_of(status)
    if stage in (Stage.DONE, Stage.CANCELLED):
        return stage
    if folder.startswith("archive"):
        return Stage.CANCELLED
    return {"completed": Stage.DONE, "drafts": Stage.LATER}.get(folder, stage)


def _task(path: Path, warnings: list[str]) -> SourceTask | None:
    """Return the task in a file, or None for a readme or the like."""
    source = inputs.read_text(path)
    header, rest = front_matter.split(source)
    named_id, _, named_title = path.stem.partition(" - ")
    if header is None and source.startswith("---") and _ID.fullmatch(named_id):
        raise BadImport(f"{path}, line 1", "its front matter never ends. Close it with `---`.")
    meta = {key.lower(): value for key, value in front_matter.parse(header or "").items()}
    if not (meta.get("id") or _ID.fullmatch(named_id)):
        return None
    task_id = _plain_id(as_text(meta.get("id")) or named_id)
    parent = as_text(meta.get("parent_task_id") or meta.get("parent"))
    title = front_matter.title_as_typed(header or "") or as_text(meta.get("title"))
    task = SourceTask(
        id=task_id,
        title=fields.title(title or named_title or task_id),
        where=str(path),
        status=as_text(meta.get("status")),
        priority=fields.priority(as_text(meta.get("priority")), task_id, warnings),
        tags=as_list(meta.get("labels")),
        parent=_plain_id(parent) or None,
        after=[_plain_id(each) for each in as_list(meta.get("dependencies"))],
    )
    loader.convert([task.id, task.status], list[str])  # The rest is checked as a task's text is.

    for section in _COMMENTS.findall(rest):
        task.comments += _comments(section)
    rest, criteria = _take_criteria(_COMMENTS.sub("", rest))
    task.checklist, remarks = boxes.criteria(criteria)
    for item in task.checklist:
        item.text = re.sub(r"^#\d+\s+", "", item.text)
    description = _MARKER.sub("", rest).strip().removeprefix("## Description\n")
    details = fields.details(meta, without=_NOT_DETAILS)
    task.body = fields.body(description, {"Acceptance Criteria": remarks}, details)
    return task


def _take_criteria(source: str) -> tuple[str, str]:
    """Return the text without its acceptance criteria, and those. Old files have no markers."""
    marked = _CRITERIA.findall(source)
    if marked:
        return _CRITERIA.sub("", _CRITERIA_HEADING.sub("", source)), "\n".join(marked)
    if "acceptance criteria" not in source.lower():
        return source, ""
    rest = []
    criteria = []
    level = 0
    for line, typed in zip(markdown.parse(source).lines, source.split("\n"), strict=True):
        if line.level and markdown.plain(line.words).startswith("acceptance criteria"):
            level = line.level
            continue
        if 0 < line.level <= level:
            level = 0
        if level:
            criteria.append(typed)
        else:
            rest.append(typed)
    return "\n".join(rest), "\n".join(criteria)


def _comments(section: str) -> list[str]:
    """Return each comment. One has a header, and then its text between two `---` lines."""
    before, *parts = _COMMENT_HEADER.split(section)
    found = [before.strip()]
    for header, words in zip(parts[::2], parts[1::2], strict=True):
        meta = dict(re.findall(r"(\w+): *(.*)", header))
        words = words.strip().removesuffix("---").strip()
        found.append(fields.comment(words, meta.get("author"), meta.get("created")))
    return list(filter(None, found))


def _plain_id(typed: str) -> str:
    """Return an id in lower case and without padding, so `TASK-024.02` is `task-24.2`."""
    found = _ID.fullmatch(typed.strip().lower())
    if not found:
        return typed.strip().lower()
    number = re.sub(r"\b0+(?=\d)", "", found[2])
    return f"{found[1] or 'task'}-{number}"


def _follow_renamed_ids(tasks: list[SourceTask]) -> None:
    """Correct links such as `task-3` in a project whose ids have since become `back-3`."""
    ids = {task.id for task in tasks}
    by_number = {}
    for task in reversed(tasks):
        if _is_task_number(task.id):
            by_number[task.id.rpartition("-")[2]] = task.id

    def follow(link: str) -> str:
        if link in ids or not _is_task_number(link):
            return link
        return by_number.get(link.rpartition("-")[2], link)

    for task in tasks:
        task.after = [follow(link) for link in task.after]
        if task.parent:
            task.parent = follow(task.parent)


def _is_task_number(task_id: str) -> bool:
    """Return whether an id is just a prefix and a number. Drafts are numbered apart from tasks."""
    return bool(_ID.fullmatch(task_id)) and not task_id.startswith("draft-")


def _natural_order(path: Path) -> tuple[list[int], str]:
    return [int(digits) for digits in re.findall(r"\d+", path.stem.partition(" ")[0])], path.name

"""GitHub issues, as `gh issue list --json …` prints them, with any choice of fields."""

import re
from typing import Any

from msgspec import Struct

from ratchet.board.importing import boxes, fields
from ratchet.board.importing.model import SourceFile, SourceTask, Stage, Tracker, located
from ratchet.board.tasks import DEFAULT_PRIORITY
from ratchet.config import loader
from ratchet.files import text

_ISSUE_URL = re.compile(r"(.+)/(?:issues|pull)/(\d+)")
_PRIORITY_LABEL = re.compile(r"(?:prio(?:rity)?\W*(\w+)|(p\d)\b.*|(\w+)\W+priority)", re.I)


class _Named(Struct):
    """A person, a label, a milestone or a type. Each has one of these fields."""

    login: str | None = None
    name: str | None = None
    title: str | None = None


class _IssueRef(Struct):
    number: int | None = None
    url: str | None = None


class _IssueRefs(Struct):
    nodes: list[_IssueRef] = []


class _IssueComment(Struct, rename="camel"):
    body: str | None = None
    author: _Named | str | None = None
    created_at: str | None = None


class _ListedIssue(Struct, rename="camel"):
    number: int | None = None
    id: str | int | None = None
    url: str | None = None
    title: str | None = None
    body: str | None = None
    state: str | None = None
    state_reason: str | None = None
    closed: bool | None = None
    closed_at: str | None = None
    labels: list[_Named | str] | None = None
    comments: list[_IssueComment] | int | None = None
    author: _Named | str | None = None
    assignees: list[_Named | str] | None = None
    milestone: _Named | str | None = None
    issue_type: _Named | str | None = None
    parent: _IssueRef | None = None
    sub_issues: _IssueRefs | list[_IssueRef] | None = None
    blocked_by: _IssueRefs | list[_IssueRef] | None = None
    blocking: _IssueRefs | list[_IssueRef] | None = None


_BOOKKEEPING = ("updatedAt", "reactionGroups", "subIssuesSummary")
_NOT_DETAILS = frozenset([*_ListedIssue.__struct_encode_fields__, *_BOOKKEEPING]) - {"closedAt"}


def read(file: SourceFile) -> Tracker:
    """Read each issue as a task, with its links to sub-issues and to the issues that it blocks."""
    records = list(fields.json_records(file))
    issues = []
    for where, record in records:
        with located(where):
            issues.append(_checked(record))
    urls = (_ISSUE_URL.fullmatch(issue.url or "") for issue in issues)
    tracker = Tracker(address=next((url[1] for url in urls if url), ""))
    for issue, (where, record) in zip(issues, records, strict=True):
        tracker.tasks.append(_task(issue, record, where, tracker.address))

    by_id = {task.id: task for task in tracker.tasks}
    for task, issue in zip(tracker.tasks, issues, strict=True):
        for later in _ids(issue.blocking, tracker.address):
            if later in by_id:
                by_id[later].after.append(task.id)
        for child in _ids(issue.sub_issues, tracker.address):
            if child in by_id:
                by_id[child].parent = task.id

    untitled = [
        task.name for task, issue in zip(tracker.tasks, issues, strict=True) if not issue.title
    ]
    tracker.warnings += fields.warning_about(
        "Issues with no `title` are named by their id", untitled
    )
    return tracker


def _checked(record: dict[str, Any]) -> _ListedIssue:
    issue = loader.convert(record, _ListedIssue)
    if not (issue.title or issue.number or issue.url or issue.id):
        raise loader.Invalid("title", "it has no `title` or `number`. Add both to `--json`.")
    return issue


def _task(issue: _ListedIssue, record: dict[str, Any], where: str, address: str) -> SourceTask:
    task_id = _id(_IssueRef(issue.number, issue.url), address) or str(issue.id or issue.title)
    description = text.normalized(issue.body or "")
    labels = fields.tags([_name(label) for label in issue.labels or ()])
    details = {
        "url": issue.url,
        "author": _name(issue.author),
        "assignees": [_name(each) for each in issue.assignees or ()],
        "milestone": _name(issue.milestone),
        "type": _name(issue.issue_type),
    }
    details |= {name: value for name, value in record.items() if name not in _NOT_DETAILS}
    task = SourceTask(
        id=task_id,
        title=fields.title(issue.title or f"Issue {task_id}"),
        where=where,
        body=fields.body(description, {}, fields.details(details)),
        stage=_stage(issue),
        status=(issue.state or "").lower(),
        priority=_priority(labels),
        tags=labels,
        checklist=boxes.checklist(description),
        after=_ids(issue.blocked_by, address),
    )
    if issue.parent:
        task.parent = _id(issue.parent, address)
    if isinstance(issue.comments, list):
        for each in issue.comments:
            if each.body and each.body.strip():
                words = text.normalized(each.body)
                task.comments.append(fields.comment(words, _name(each.author), each.created_at))
    return task


def _stage(issue: _ListedIssue) -> Stage:
    """Return the stage from whichever fields were asked for. An open issue is not yet planned."""
    reason = fields.stage_of(issue.state_reason or "")
    if issue.state:
        is_closed = fields.stage_of(issue.state) is Stage.DONE
    elif issue.closed is not None:
        is_closed = issue.closed
    else:
        is_closed = bool(issue.closed_at) or reason in (Stage.DONE, Stage.CANCELLED)
    if not is_closed:
        return Stage.LATER
    if reason is Stage.CANCELLED:
        return Stage.CANCELLED
    return Stage.DONE


def _priority(labels: list[str]) -> int:
    """Return the priority that a label such as `P1` or `priority: high` gives."""
    for label in labels:
        found = _PRIORITY_LABEL.fullmatch(label)
        if not found:
            continue
        priority = fields.known_priority(found[1] or found[2] or found[3])
        if priority:
            return priority
    return DEFAULT_PRIORITY


def _ids(refs: _IssueRefs | list[_IssueRef] | None, address: str) -> list[str]:
    if isinstance(refs, _IssueRefs):
        refs = refs.nodes
    return [_id(ref, address) for ref in refs or ()]


def _id(ref: _IssueRef, address: str) -> str:
    """Return `#12` for an issue of the repo at `address`, and the whole URL for another's."""
    url = _ISSUE_URL.fullmatch(ref.url or "")
    if url and address and url[1] != address:
        return url[0]
    if ref.number:
        return f"#{ref.number}"
    if url:
        return f"#{url[2]}"
    return ""


def _name(named: _Named | str | None) -> str:
    if isinstance(named, _Named):
        return named.login or named.name or named.title or ""
    return named or ""

"""Write plan files for tasks that are already on the board, so that a herd may work on them.

This changes no task. Each file names its task, and the next sync ties the two together.
"""

import re
from collections.abc import Collection, Mapping
from typing import NamedTuple

from ratchet.board import tasks
from ratchet.delivery import model
from ratchet.delivery.backend import Backend
from ratchet.delivery.model import UNSTARTED, Item
from ratchet.delivery.plans import ARCHIVE, FOLDER, folder
from ratchet.delivery.plans.front_matter import BadPlan, quoted
from ratchet.delivery.plans.plan import parse, path_of
from ratchet.errors import RatchetError
from ratchet.files import user_files
from ratchet.store.tasks import Task

_BOX = re.compile(r"^([ \t]*[-*+] )\[[ xX]\] (.+)$", re.M)
_SLUG_WORDS = 6
_LONGEST_SLUG = 60


class Adoption(NamedTuple):
    written: dict[str, str]
    """The path of each new plan file, by its task's id."""
    skipped: dict[str, str]
    """Why a task got no file, by its id."""


def can_adopt(item: Item) -> bool:
    """Return whether an item has no plan, and nobody has started, parked or cancelled it."""
    return item.state in UNSTARTED and not (item.slug or item.cancelled or item.parked)


def adopt(backend: Backend, numbers: Collection[int]) -> Adoption:
    """Write a plan file for each of these tasks, or for every task that can have one."""
    if backend.name != "local":
        raise RatchetError(f"This queue is not the board. Write its plans in {FOLDER}/ by hand.")
    root = backend.caller.checkout.root
    found = folder.read(root, check_criteria=False)
    found.require_valid()
    items = {item.ref: item for item in backend.items()}
    slugs = {item.ref: item.slug for item in items.values() if item.slug}
    slugs |= {plan.task: plan.slug for plan in found.plans.values() if plan.task}
    open_tasks = {task.id: task for task in tasks.listing(backend.caller) if task.id in items}

    wanted = [backend.item(number) for number in numbers]
    if not numbers:
        wanted = [item for item in items.values() if can_adopt(item) and item.ref not in slugs]
    skipped = {}
    chosen = []
    taken = {*slugs.values(), *folder.slugs_in(root, FOLDER), *folder.slugs_in(root, ARCHIVE)}
    for item in wanted:
        obstacle = _obstacle(item, open_tasks, slugs)
        if obstacle:
            skipped[item.ref] = obstacle
            continue
        slugs[item.ref] = _new_slug(item, taken)
        chosen.append(open_tasks[item.ref])

    skipped |= _unplannable(chosen, items, slugs)
    chosen = [task for task in chosen if task.id not in skipped]
    paths = {task.id: user_files.inside(root, path_of(slugs[task.id])) for task in chosen}
    for task in chosen:
        user_files.replace(paths[task.id], _plan_file(task, items[task.id], slugs))
    return Adoption({task.id: path_of(slugs[task.id]) for task in chosen}, skipped)


def _obstacle(item: Item, open_tasks: Mapping[str, Task], slugs: Mapping[str, str]) -> str | None:
    """Return why a task should get no plan file, whatever the other tasks get."""
    if item.ref in slugs:
        return f"It has a plan already, {path_of(slugs[item.ref])}."
    if item.ref not in open_tasks or not can_adopt(item):
        return "Only a task that is ready or in the backlog can get a plan."
    if open_tasks[item.ref].worktree:
        return "Work on it has begun in a worktree. Finish it there."
    if any(task.parent == item.ref for task in open_tasks.values()):
        return "It has open subtasks, and those are the work."
    return None


def _unplannable(
    chosen: list[Task], items: Mapping[str, Item], slugs: Mapping[str, str]
) -> dict[str, str]:
    """Return the tasks whose plan would be invalid or would lose a blocker, with the reasons."""
    reasons = {}
    for task in chosen:
        try:
            parse(slugs[task.id], _plan_file(task, items[task.id], slugs), check_criteria=False)
        except BadPlan as error:
            reasons[task.id] = str(error)
    # A plan can wait only for another plan, so each task that is left out strands those after it.
    while True:
        stranded = {
            task.id: f"It comes after {earlier}, which has no plan. Adopt or finish that first."
            for task in chosen
            for earlier in task.after
            if earlier in items and (earlier not in slugs or earlier in reasons)
        }
        if stranded.keys() <= reasons.keys():
            return reasons
        reasons = stranded | reasons


def _new_slug(item: Item, taken: Collection[str]) -> str:
    words = re.findall(r"[a-z0-9]+", item.title.lower())[:_SLUG_WORDS]
    slug = "-".join([f"{item.number:04}", *words])[:_LONGEST_SLUG]
    while slug in taken:
        slug += "-2"
    return slug


def _plan_file(task: Task, item: Item, slugs: Mapping[str, str]) -> bytes:
    lines = ["---", f"title: {quoted(task.title)}", f"task: {task.id}"]
    lines.append(f"priority: {item.priority}")
    blockers = [slugs[earlier] for earlier in task.after if earlier in slugs]
    if blockers:
        lines.append(f"blocked_by: [{', '.join(blockers)}]")
    if item.labels:
        lines.append(f"labels: [{', '.join(map(quoted, item.labels))}]")
    lines += ["---", "", _body(task), ""]
    return "\n".join(lines).encode(errors="replace")


def _body(task: Task) -> str:
    """Return the task's body, with its whole checklist among the acceptance criteria."""
    present = model.criteria_in(task.body)
    missing = [line.text for line in task.checklist if line.text not in present]
    if not (present or missing):
        missing = [task.title]  # With no criterion it would stay a draft.
    if not missing:
        return task.body

    def without_box(found: re.Match[str]) -> str:
        if found[2].strip() in missing:
            return found[1] + found[2]
        return found[0]

    # An imported issue has its checklist in its body too, where sync would warn of each box.
    body = _BOX.sub(without_box, task.body)
    boxes = "\n".join(f"- [ ] {text}" for text in missing)
    return f"{body}\n\n## Acceptance criteria\n\n{boxes}".strip()

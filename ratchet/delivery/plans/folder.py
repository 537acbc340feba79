"""All of a checkout's plans, checked against each other."""

import os
from collections.abc import Collection
from typing import NamedTuple

from ratchet.delivery.plans import ARCHIVE, FOLDER, graph
from ratchet.delivery.plans.front_matter import BadPlan
from ratchet.delivery.plans.plan import Plan, located, parse, path_of
from ratchet.errors import RatchetError
from ratchet.files import text
from ratchet.vcs import git


class Folder(NamedTuple):
    plans: dict[str, Plan]
    """The plans that could be read, in order of slug."""
    archived: set[str]
    cycles: list[list[str]]
    errors: list[str]
    """Every error except the cycles."""
    warnings: list[str]

    def require_valid(self) -> None:
        errors = self.errors + [
            self.plans[cycle[0]].says("blocked_by", f"A cycle: {ring(cycle)}. Remove one link.")
            for cycle in self.cycles
        ]
        if errors:
            message, *others = errors
            if others:
                message += f" Fix the {text.count(len(others), 'other error')} too."
            raise RatchetError(f"{message} Nothing was written.", detail="\n".join(others))


def read(root: str, *, check_criteria: bool = True) -> Folder:
    """Read a checkout's plans. A caller that shows no warnings can spare `check_criteria`."""
    present = slugs_in(root, FOLDER)
    archived = set(slugs_in(root, ARCHIVE))
    plans = {}
    errors = []
    warnings = _misnamed(root)
    for slug in present:
        try:
            if slug in archived:
                raise BadPlan(1, f"{ARCHIVE}/ has this slug too. Rename or remove this file.")
            content = _content(os.path.join(root, path_of(slug)))
            plans[slug], said = parse(slug, content, check_criteria=check_criteria)
            warnings += said
        except BadPlan as error:
            errors.append(located(slug, error.line, str(error)))
    known = {*present, *archived}
    for plan in plans.values():
        if plan.repaid_by and plan.repaid_by not in known:
            errors.append(plan.says("repaid_by", no_such_plan(plan.repaid_by, known)))
    cycles = graph.cycles({slug: plan.blocked_by for slug, plan in plans.items()})
    return Folder(plans, archived, cycles, errors, warnings)


def ring(cycle: list[str]) -> str:
    return " → ".join([*cycle, cycle[0]])


def slugs_in(root: str, folder: str) -> list[str]:
    return sorted(name.removesuffix(".md") for name in _names(root, folder) if _is_plan(name))


def no_such_plan(slug: str, known: Collection[str]) -> str:
    return f"There is no plan {slug}. Did you mean {text.nearest(slug, sorted(known))}?"


def uncommitted(root: str) -> list[str]:
    """Return the plan files that are new, edited or removed since the last commit."""
    return sorted(set(filter(is_plan_path, git.uncommitted_files(root, f"{FOLDER}/"))))


def is_plan_path(path: str) -> bool:
    folder, _, name = path.rpartition("/")
    return folder == FOLDER and _is_plan(name)


def _is_plan(name: str) -> bool:
    # Editors and macOS leave companions such as `.#a.md`, `._a.md` and `~$a.md`.
    return name.endswith(".md") and name.lower() != "readme.md" and not name.startswith((".", "~"))


def _names(root: str, folder: str) -> list[str]:
    try:
        with os.scandir(os.path.join(root, folder)) as entries:
            return [entry.name for entry in entries if not entry.is_dir()]
    except (FileNotFoundError, NotADirectoryError):
        return []


def _misnamed(root: str) -> list[str]:
    return [
        text.one_line(f"{FOLDER}/{name}: This is not read. A plan's name ends in `.md`.")
        for name in sorted(_names(root, FOLDER))
        if name[0].isdigit()
        and not name.endswith(".md")
        and name.lower().endswith((".md", ".txt", ".markdown"))
    ]


def _content(path: str) -> bytes:
    # What a link points at was never reviewed.
    if os.path.islink(path) or not os.path.isfile(path):
        raise BadPlan(1, "This is a link or a device. Put the plan itself here.")
    try:
        with open(path, "rb") as file:
            return file.read()
    except OSError as error:
        raise BadPlan(1, f"{error.strerror}. Make the file readable.") from None

"""Take an install out of a checkout. Nothing goes that ratchet or git could not bring back."""

from collections.abc import Sequence

from ratchet import config
from ratchet.delivery.install import contents, manifest, steps
from ratchet.delivery.install.places import InCommit, Obstructed, OnDisk
from ratchet.delivery.install.steps import InstallPlan, InstallStep
from ratchet.errors import UsageError
from ratchet.vcs import git
from ratchet.vcs.checkout import Checkout


def uninstall(
    repo: Checkout, *, memory: bool, plans: bool, generated: Sequence[str], dry_run: bool
) -> InstallPlan:
    """Remove the installed files that nobody has edited, and return what goes and what stays.

    `memory`, `plans` and `generated` ask for files that the project owns to be removed too.
    """
    unknown = [name for name in generated if name not in manifest.GENERATED]
    if unknown:
        raise UsageError(
            f"{unknown[0]!r} is not a generated file. Choose from {', '.join(manifest.GENERATED)}."
        )
    disk = OnDisk(repo.root)
    installed = manifest.read(disk)
    recorded = installed.files if installed else {}
    plan, disputed = steps.compare(disk, {}, recorded)
    plan.kept.update({step.path: steps.EDITED for step in disputed})

    purged = set(generated)
    if memory:
        purged.update(manifest.MEMORY)
    if plans:
        purged.update(_plans(disk))
    _purge(plan, repo, sorted(purged), recorded)
    for path in manifest.GENERATED:
        if path in recorded and path not in purged and steps.held_in(disk, path):
            plan.kept[path] = "the project's own"
    if installed:  # It goes last, so an interrupted run can be repeated.
        plan.steps.append(InstallStep(manifest.NAME, None))
    steps.require_writable(disk.root, plan.steps)
    if plan.steps and not dry_run:
        # With the block in .gitignore gone, the next `git add` would pick up the token.
        git.exclude(repo.common_dir, *contents.untracked(config.load(repo.main)))
        steps.carry_out(disk.root, plan.steps)
    return plan


def _plans(disk: OnDisk) -> list[str]:
    found = [*disk.root.glob("plan/[0-9]*.md"), *disk.root.glob("plan/done/[0-9]*.md")]
    return [path.relative_to(disk.root).as_posix() for path in found]


def _purge(plan: InstallPlan, repo: Checkout, paths: list[str], recorded: dict[str, str]) -> None:
    disk = OnDisk(repo.root)
    head = None
    if paths and git.has_commits(repo.root):
        head = InCommit(repo.root, "HEAD")
    for path in paths:
        try:
            data = disk.read(path)
        except Obstructed as obstacle:
            plan.kept[obstacle.path] = obstacle.why
            continue
        if data is None:
            continue
        recoverable = [recorded.get(path)]
        if head:
            recoverable.append(steps.held_in(head, path))
        if manifest.digest(data) in recoverable:
            plan.take(InstallStep(path, None))
        else:
            plan.kept[path] = "git has no copy of it as it is"

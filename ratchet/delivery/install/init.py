"""Install into a checkout. Every refusal comes before the first write."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ratchet import __version__
from ratchet.delivery.install import contents, manifest, settings, steps, workflows
from ratchet.delivery.install.manifest import Manifest
from ratchet.delivery.install.places import Obstructed, OnDisk
from ratchet.delivery.install.steps import InstallPlan, InstallStep
from ratchet.errors import RatchetError, UsageError
from ratchet.files import text, user_files
from ratchet.setup.opt_in import opt_in
from ratchet.vcs import git
from ratchet.vcs.checkout import CONFIG_NAME, Checkout


class Installed(NamedTuple):
    plan: InstallPlan
    chosen: Manifest
    opted_in: bool
    backups: list[Path]

    @property
    def lacks_venv(self) -> bool:
        """Return whether the new gates need a .venv, which no worktree would have."""
        return any(contents.NO_VENV.encode() in (step.data or b"") for step in self.plan.steps)


def install(
    repo: Checkout,
    *,
    profiles: Sequence[str] | None,
    github: bool,
    source: str | None,
    force: bool,
    dry_run: bool,
) -> Installed:
    """Install delivery's files. Options that are not given keep an earlier install's values."""
    disk = OnDisk(repo.root)
    chosen = _choose(manifest.read(disk), profiles, github, source)
    plan = _plan(repo, chosen, github, force)
    opting_in = not repo.opted_in
    if dry_run:
        return Installed(plan, chosen, opting_in, [])
    if opting_in:
        opt_in(repo, force=False)
        plan = _plan(repo, chosen, github, force)  # It has written to two of the same files.
    git.exclude(repo.common_dir, *contents.untracked(settings.load(repo)))
    backups = [
        _back_up(disk.root, step.path)
        for step in plan.steps
        if step.objection in (steps.EDITED, steps.FOREIGN)
        and git.file_state(repo.root, step.path) != "clean"
    ]
    steps.carry_out(disk.root, plan.steps)
    return Installed(plan, chosen, opting_in, backups)


def _choose(
    earlier: Manifest | None, profiles: Sequence[str] | None, github: bool, source: str | None
) -> Manifest:
    earlier = earlier or Manifest(__version__, ("core", "herd"), False, None, {})
    named = earlier.profiles
    if profiles is not None:
        named = ("core", *profiles)
    unknown = [name for name in named if name not in manifest.PROFILES]
    if unknown:
        raise UsageError(
            f"There is no profile {unknown[0]!r}. Choose from {', '.join(manifest.PROFILES)}."
        )
    if source is not None and not workflows.is_source(source):
        raise UsageError(
            "--source takes a git+https://, git+ssh:// or https:// address with no password, or "
            "a ./path in the repo. A bare name could install a stranger's package."
        )
    github = github or earlier.github
    for_workflows = [name for name in named if name in ("release", "unattended-ci")]
    if not github and (for_workflows or source):
        what = "--source"
        if for_workflows:
            what = f"The profile {for_workflows[0]}"
        raise UsageError(f"{what} is for GitHub's workflows. Add --github, or leave it out.")
    in_order = tuple(name for name in manifest.PROFILES if name in named)
    return Manifest(__version__, in_order, github, source or earlier.source, earlier.files)


def _plan(repo: Checkout, chosen: Manifest, switch_backend: bool, force: bool) -> InstallPlan:
    disk = OnDisk(repo.root)
    wanted = contents.framework(chosen, settings.load(repo), disk)
    plan, disputed = steps.compare(disk, wanted, chosen.files)
    foreign = [step.path for step in disputed if step.objection == steps.FOREIGN]
    if foreign and not force:
        raise RatchetError(
            f"Files that ratchet did not write are in the way: {text.some(foreign)}. "
            "Move them, or pass --force to replace them."
        )
    for step in disputed:
        # A missing file is put back, but to delete a workflow is to turn it off.
        is_missing = step.objection == steps.DELETED and step.path not in workflows.PATHS
        if is_missing or (force and step.digest):
            plan.take(step)
        else:
            plan.kept[step.path] = str(step.objection)
    _add_generated(plan, repo)
    if switch_backend:
        data = settings.with_github_backend(repo)
        if data:
            plan.steps.append(InstallStep(CONFIG_NAME, data))
    # The manifest comes last. After an interruption, files that already match are just recorded.
    record = chosen._replace(files=plan.hashes).as_bytes()
    if steps.held_in(disk, manifest.NAME) != manifest.digest(record):
        plan.steps.append(InstallStep(manifest.NAME, record))
    steps.require_writable(disk.root, plan.steps)
    return plan


def _add_generated(plan: InstallPlan, repo: Checkout) -> None:
    for path, content in contents.generated(repo).items():
        try:
            if OnDisk(repo.root).read(path) is None:
                plan.take(InstallStep(path, content.encode(), manifest.digest(content.encode())))
            elif path not in plan.hashes:
                plan.kept[path] = "the project's own"
        except Obstructed as obstacle:
            plan.kept[obstacle.path] = obstacle.why


def _back_up(root: Path, path: str) -> Path:
    """Copy a file that git has no copy of, and return the backup's path."""
    backup = user_files.backup_name(root / path)
    if backup.is_symlink():  # It would take the copy elsewhere.
        raise RatchetError(f"{backup} is a link. Move it away and run the command again.")
    user_files.back_up(root / path, backup)
    return backup

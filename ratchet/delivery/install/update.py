"""Refresh an install on a branch of its own. No checkout, index or existing branch changes."""

import re
import shlex
from typing import NamedTuple

from ratchet import __version__
from ratchet.delivery.install import contents, manifest, settings, steps
from ratchet.delivery.install.manifest import Manifest
from ratchet.delivery.install.places import InCommit, OnDisk
from ratchet.delivery.install.steps import InstallPlan, InstallStep
from ratchet.errors import RatchetError, UsageError
from ratchet.vcs import commits, git
from ratchet.vcs.checkout import Checkout


class Updated(NamedTuple):
    plan: InstallPlan
    main: str
    branch: str | None
    """None if there was nothing to change."""
    chosen: Manifest


def update(repo: Checkout, version: str | None, *, force: bool) -> Updated:
    """Commit this version's files to a branch off main, unless main is up to date already."""
    if version is not None and not manifest.VERSION.fullmatch(version.removeprefix("v")):
        raise UsageError(f"{version!r} is not a version. Give one such as {__version__}.")
    config = settings.load(repo)
    main = config.repo.default_branch
    base = git.resolve(repo.main, f"refs/heads/{main}")
    on_main = None
    earlier = None
    if base:
        on_main = InCommit(repo.main, base)
        earlier = manifest.read(on_main)
    if not (base and on_main and earlier):
        raise RatchetError(
            f"{manifest.NAME} is not on {main}. Run `ratchet deliver init`, and commit its files."
        )
    _require_version(earlier, version and version.removeprefix("v"))

    plan = _plan(repo, on_main, earlier, contents.framework(earlier, config, on_main), force)
    chosen = earlier._replace(version=__version__, files=plan.hashes)
    if chosen == earlier and not plan.steps:
        return Updated(plan, main, None, chosen)
    plan.steps.append(InstallStep(manifest.NAME, chosen.as_bytes()))
    return Updated(plan, main, _branch_with(repo.main, base, plan.steps), chosen)


def _require_version(earlier: Manifest, asked: str | None) -> None:
    """Refuse a version other than this package's. A downgrade must be asked for by number."""
    needed = __version__
    if asked:
        needed = asked
    elif _numbers(__version__) < _numbers(earlier.version):
        needed = earlier.version
    if needed == __version__:
        return
    found = re.match(r"git\+\w+://[^/]+/[^@#]+", earlier.source or "")
    source = found[0] if found else "git+<repo URL>"
    address = shlex.quote(f"{source}@v{needed}")
    raise RatchetError(
        f"This is ratchet {__version__}, not {needed}. Run `pipx install --force {address}`, or "
        "update the plugin, and then run this again."
    )


def _numbers(version: str) -> list[int]:
    return [int(part) for part in re.findall(r"\d+", version)[:3]]


def _plan(
    repo: Checkout, on_main: InCommit, earlier: Manifest, wanted: dict[str, str], force: bool
) -> InstallPlan:
    clear, disputed = steps.compare(on_main, wanted, earlier.files)
    plan = InstallPlan([], clear.kept, clear.hashes)
    uncommitted = {root: git.uncommitted_files(root) for root in {repo.main, repo.root}}
    for step in (*clear.steps, *disputed):
        objection = step.objection
        for root, paths in uncommitted.items():
            if step.path in paths and not objection:
                held = steps.held_in(OnDisk(root), step.path)
                if held not in (earlier.files.get(step.path), step.digest):
                    objection = "edited, and not committed"
        if objection in (None, steps.DELETED) and git.is_ignored(repo.main, step.path):
            objection = "ignored by git; `ratchet deliver init` refreshes it"
        elif not objection or (force and step.digest):
            plan.take(step)
            continue
        plan.kept[step.path] = objection
        steps.record(plan.hashes, step.path, earlier.files.get(step.path))
    return plan


def _branch_with(folder: str, base: str, changes: list[InstallStep]) -> str:
    """Commit the changes on a branch named by their content, so none under review is moved."""
    blobs: dict[str, str | None] = {}
    for step in changes:
        blobs[step.path] = None
        if step.data is not None:
            blobs[step.path] = commits.blob(folder, step.data)
    tree = commits.tree_with(folder, base, blobs)
    branch = f"ratchet/update-{__version__}-{tree[:7]}"
    if not git.has_branch(folder, branch):
        commit = commits.commit(folder, tree, base, f"Update ratchet's files to {__version__}\n")
        git.run(folder, "branch", "--no-track", branch, commit).checked()
    return branch

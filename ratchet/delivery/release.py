"""Tags main as the next version, and runs the deploy command if there is one."""

import os
import re
from collections.abc import Callable
from typing import Any, NamedTuple

from ratchet.board.landing import merging
from ratchet.board.landing.checking import MergeChecker
from ratchet.board.landing.results import quiet
from ratchet.board.runner import Origin, Runner
from ratchet.delivery.backend import Backend, ChecksUnreadable, fresh_main
from ratchet.errors import RatchetError
from ratchet.files import text
from ratchet.proof import Proof
from ratchet.vcs import git

BUMPS = ("major", "minor", "patch")

_NUMBER = r"(0|[1-9][0-9]{0,17})"
_VERSION = re.compile(rf"(v?){_NUMBER}\.{_NUMBER}\.{_NUMBER}(?:\+[0-9A-Za-z.-]+)?")
_DEPLOY_SECONDS = 3600


class Release(NamedTuple):
    result: str
    """`released`, `nothing-new`, or `exists` if someone else made the tag first."""
    previous: str | None
    tag: str | None = None
    notes: str = ""
    url: str | None = None
    deployment: Proof | None = None

    def as_json(self) -> dict[str, Any]:
        named = {key: getattr(self, key) for key in ("result", "tag", "previous", "notes", "url")}
        deployed = self.deployment.passed if self.deployment else None
        return named | {"deployed": deployed}


def release(backend: Backend, bump: str, warn: Callable[[str], None]) -> Release:
    """Publish the next version if main has new changes and is green, then run any deploy."""
    previous, tag = next_version(backend.tags(), bump)
    tip = fresh_main(backend)
    merged = backend.merged_since(previous)
    if not merged:
        return Release("nothing-new", previous)
    notes = "".join(f"- {text.one_line(c.title).strip()} (#{c.number})\n" for c in merged)
    caller = backend.caller
    env = {"RATCHET_RELEASE_TAG": tag}
    runner = Runner(caller, caller.checkout.root, Origin.EDITABLE, _DEPLOY_SECONDS, env)
    deploy = _deploy_command(backend, runner)
    try:
        _require_green_ci(backend, tip)
    except ChecksUnreadable as error:
        # A workflow that an older ratchet installed may not read them.
        warn(f"Only the repo's own checks stand behind this release. {error}")
    _require_green_here(backend, tip)
    try:
        url = backend.publish(tag, notes)
    except RatchetError:
        if tag not in backend.tags():
            raise
        return Release("exists", previous, tag)
    done = Release("released", previous, tag, notes, url)
    if deploy:
        return done._replace(deployment=runner.run(deploy, content=""))
    return done


def next_version(tags: list[str], bump: str) -> tuple[str | None, str]:
    """Return the highest version among the tags, and the one after it in the same style."""
    versions = [
        ([int(number) for number in found.groups()[1:]], found[1], found[0])
        for found in map(_VERSION.fullmatch, tags)
        if found
    ]
    numbers, prefix, previous = max(versions, default=([0, 0, 0], "v", None))
    at = BUMPS.index(bump)
    raised = [*numbers[:at], numbers[at] + 1, 0, 0][:3]
    return previous, prefix + ".".join(map(str, raised))


def _require_green_ci(backend: Backend, tip: str) -> None:
    """Refuse a main whose checks on the backend are red or still running."""
    main = backend.caller.config.repo.default_branch
    checks = backend.checks_of_main(tip)
    red = [check.name for check in checks if check.passed is False]
    if red:
        raise RatchetError(
            f"Nothing was released: {main} is red, as {text.some(red)} failed. Fix that first."
        )
    running = [check.name for check in checks if check.passed is None]
    if running:
        raise RatchetError(
            f"Nothing was released: checks of {main} are still running: {text.some(running)}. "
            "Try again when they are green."
        )


def _require_green_here(backend: Backend, tip: str) -> None:
    """Refuse a main that fails the repo's own checks, or that has left `tip`."""
    caller = backend.caller
    main = caller.config.repo.default_branch
    with merging.landing_lock(caller):
        result = MergeChecker(caller, None, main, tip, quiet).check_merge(tip)
    if result:
        failure = result.failure
        raise RatchetError(
            f"Nothing was released: {main} is red, for {failure.name} fails: "
            f"{failure.problem}. Fix that first.",
            detail=failure.output,
        )
    if fresh_main(backend) != tip:
        raise RatchetError(f"Nothing was released: {main} moved while it was checked. Try again.")


def _deploy_command(backend: Backend, runner: Runner) -> str | None:
    """Return the command to deploy with, if deploying is on, or refuse the release.

    Call it before the tag is made, because a second run would find nothing new to deploy.
    """
    if os.environ.get("RATCHET_DEPLOY", "").strip().lower() != "true":
        return None
    command = os.environ.get("RATCHET_DEPLOY_COMMAND", "").strip()
    if not command:
        raise RatchetError(
            "Nothing was released: RATCHET_DEPLOY is true, but RATCHET_DEPLOY_COMMAND is empty. "
            "Set it."
        )
    caller = backend.caller
    root = caller.checkout.root
    runner.require_allowed(command)
    is_edited = not git.run(root, "diff", "--quiet", "--no-ext-diff", "HEAD", "--").ok
    if is_edited or git.resolve(root, "HEAD") != fresh_main(backend):
        main = caller.config.repo.default_branch
        raise RatchetError(
            f"Nothing was released: this checkout, which would be deployed, differs from {main}. "
            f"Run the command in a clean checkout of the latest {main}."
        )
    return command

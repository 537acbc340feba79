"""The checks that a change must pass: the commands in `GATES.md`, and its limit on size."""

from collections.abc import Callable
from pathlib import Path

from ratchet.board.caller import Caller
from ratchet.board.checks import limits, lines, table
from ratchet.board.checks.lines import FILE, MalformedGates
from ratchet.delivery.gates import size
from ratchet.delivery.gates.base import BaseBranch, read_at
from ratchet.delivery.gates.report import GateReport, GateResult
from ratchet.delivery.gates.running import GateRun
from ratchet.errors import RatchetError
from ratchet.vcs import checkout, content
from ratchet.vcs.checkout import CONFIG_NAME

__all__ = ["FILE", "GateReport", "GateResult", "check", "of_checkout", "parse", "require_passable"]


def parse(source: str) -> tuple[list[table.Gate], limits.SizeLimits]:
    """Return what the text of a `GATES.md` asks for. Raises `MalformedGates`."""
    visible = lines.visible(source)
    return table.read(visible), limits.read(visible)


def check(
    caller: Caller,
    checkout_path: str,
    base: str | None,
    on_outcome: Callable[[GateResult], None] = lambda _: None,
) -> GateReport:
    """Judge a checkout by the base's gates and size limit or, with no base, by its own gates."""
    found = checkout.find(checkout_path)
    if found is None:
        raise RatchetError(f"{checkout_path} is not in a git repo. Go to one, or run `git init`.")
    base_branch = None
    if base is not None:
        base_branch = BaseBranch(found, base)
    seen = content.tree_hash(found)
    # The commit is what gets pushed, and it may differ from the working tree.
    versions = [seen, "HEAD"]
    report = GateReport()
    settings = caller.config
    if base_branch:
        report.base = base_branch.tip
        report.edited = base_branch.is_edited(FILE, versions)
        if report.edited:
            report.notes.append(f"This change edits {FILE}. That applies once it is merged.")
        # Settings come from the main checkout, which in CI holds the change itself.
        if found.root == caller.repo and base_branch.is_edited(CONFIG_NAME, versions):
            settings = base_branch.config()
    try:
        if base_branch:
            gates, allowed = _of_base(base_branch)
        else:
            gates, allowed = of_checkout(found.root)
    except MalformedGates as error:
        report.fail(FILE, str(error))
        return report
    if base_branch:
        sizes = [size.measure(found, base_branch.fork, version, allowed) for version in versions]
        report.size = max(sizes, key=lambda each: each.is_over)

    run = GateRun(caller, found, settings.delivery.gate_timeout_s, report)
    for outcome in run.outcomes(gates, seen):
        report.outcomes.append(outcome)
        on_outcome(outcome)
    if report.size and report.size.is_over and not report.failure:
        failure = f"The change is too large: {report.size.summary}. Split it."
        report.fail("size", failure, report.size.largest)
    return report


def of_checkout(root: str) -> tuple[list[table.Gate], limits.SizeLimits]:
    path = Path(root, FILE)
    if not path.is_file():
        raise MalformedGates(f"There is no {path}. Write one, or run `ratchet deliver init`.")
    return parse(lines.decoded(path.read_bytes()))


def require_passable(caller: Caller, main_commit: str) -> None:
    """Refuse if no change at all could pass the gates on the default branch."""
    main = caller.config.repo.default_branch
    problem = "Workers could not submit their changes, because"
    source = read_at(caller.checkout, main_commit, FILE)
    if source is None:
        raise RatchetError(
            f"{problem} {main} has no {FILE}. Run `ratchet deliver init` to write one, "
            f"check it with `ratchet gates`, and commit it on {main}."
        )
    try:
        parse(source)
    except MalformedGates as error:
        raise RatchetError(f"{problem} {main}'s {FILE} is not usable. {error}") from None


def _of_base(base: BaseBranch) -> tuple[list[table.Gate], limits.SizeLimits]:
    source = base.read(FILE)
    if source is None:
        raise MalformedGates(
            f"The base, {base.name}, has no {FILE}, and a change cannot bring its own. "
            "Commit one there first."
        )
    try:
        return parse(source)
    except MalformedGates as error:
        raise MalformedGates(f"On the base, {base.name}: {error}") from None

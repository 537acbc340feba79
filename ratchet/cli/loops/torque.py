"""`ratchet torque`."""

from contextlib import ExitStack
from typing import Any

import click

from ratchet.board import caller, inputs
from ratchet.cli import output
from ratchet.cli.base import current_checkout, flag, recognised
from ratchet.cli.loops import run_text
from ratchet.cli.loops.loop_options import LoopCommand, run_options
from ratchet.cli.loops.run_progress import tell_of_spend, watching
from ratchet.errors import CannotStart
from ratchet.files.text import count, one_line
from ratchet.loops import settings
from ratchet.loops.base import Limits, starting
from ratchet.loops.report.summary import duration
from ratchet.loops.runs import NOT_STARTED, AttemptRecord, Run
from ratchet.loops.torque import logbook, running, targets
from ratchet.loops.torque.baseline import measure
from ratchet.loops.torque.plan import FOCUSES, TorquePlan, share_out
from ratchet.loops.torque.prompt import reachable_findings
from ratchet.process import terminable
from ratchet.vcs import branches, git
from ratchet.vcs.checkout import Checkout

_AIMS_SHOWN = 5


def _focuses(ctx: click.Context, param: click.Parameter, value: str | None) -> list[str]:
    if value is None:
        return []
    names = [name.strip().lower() for name in value.split(",")]
    return [click.Choice(list(FOCUSES)).convert(name, param, ctx) for name in names]


@click.command(cls=LoopCommand, example="ratchet torque -t src -n 5\nratchet torque --swarm")
@click.option(
    "-t",
    "--target",
    metavar="NAME",
    help="The code to work on: a path, or a target's name from the config.",
)
@click.option(
    "-n",
    "--clicks",
    type=click.IntRange(1),
    metavar="N",
    help="How many changes to try. Default: 7.",
)
@click.option("--goal", metavar="G", default="", help="What the changes should work toward.")
@click.option("--dry-run", is_flag=True, help="Try and judge each change, but commit nothing.")
@click.option("--verbose", is_flag=True, help="Also print timings, proposals and files.")
@click.option(
    "--no-branch",
    is_flag=True,
    help="Commit to the current branch, which must be clean, not to a new one.",
)
@click.option("--mode", type=click.Choice(["normal", "harden"]), help="harden adds tests first.")
@click.option(
    "--swarm", is_flag=True, help="Let several agents try each change, and keep the best."
)
@click.option(
    "--agents",
    type=click.IntRange(1, 5),
    metavar="1-5",
    help="How many agents --swarm uses. Default: 3.",
)
@click.option(
    "--focus",
    metavar="A,B",
    callback=_focuses,
    help=f"What to concentrate on: any of {', '.join(FOCUSES)}.",
)
@click.option("--adversarial", is_flag=True, help="Let a second agent look for a regression.")
@click.option(
    "--require-gain/--no-require-gain",
    default=None,
    help="Keep only changes with a measurable gain. The default if review.strict is on.",
)
@run_options
def torque(verbose: bool, **flags: Any) -> int:
    """Have an agent improve the code in small steps, called clicks, and keep those that pass.

    Each click is tried in a scratch worktree. If the tests and `ratchet scan` accept it, it lands
    as a commit on a new branch.

    Exits 0 if every click landed, 1 if some did, 2 if none did, and 3 if the run could not start.
    """
    with terminable(), ExitStack() as held:
        with starting():
            checkout = recognised(current_checkout())
            who = caller.of_command(checkout, "torque", None, flag("session"))
            plan = _plan(checkout, flags, strict=who.config.review.strict)
            space = held.enter_context(running.prepared(checkout, plan))
            with output.busy("Testing and scanning the last commit"):
                baseline = measure(space, plan)
            run = running.start(checkout, who.session, plan, baseline)
        if not flag("json"):
            _introduce(run, reachable_findings(plan, baseline.report))
        for warning in baseline.warnings:
            output.warn(f"ratchet: {warning}")
        if git.uncommitted_files(checkout.root):
            output.warn("ratchet: uncommitted work is left as it is, and is no part of this run.")
        tell_of_spend(plan.worker, plan.limits.max_spend)

        def describe(attempt: AttemptRecord) -> list[str]:
            lines = [logbook.line(run, attempt)]
            if verbose:
                lines += logbook.details(attempt)
            return lines

        try:
            with watching(plan.limits.attempts, describe, plan.worker, plan.limits) as watch:
                running.drive(run, space, plan, baseline, watch)
        finally:
            # After Ctrl-C too, say where the landed clicks are.
            if run.result and run.stop_reason != NOT_STARTED:
                _conclude(run, checkout.root)
    if len(run.kept) == plan.limits.attempts:
        return 0
    return 1 if run.kept else 2


def _plan(checkout: Checkout, flags: dict[str, Any], *, strict: bool) -> TorquePlan:
    """Plan the run from the config and the flags, which override it."""
    if not git.has_commits(checkout.root):
        raise CannotStart("A run starts from the last commit, and there is none. Commit first.")
    config = settings.load(checkout.root).with_flags(flags)
    defaults = config.defaults
    is_swarm = flags["swarm"] or bool(flags["agents"]) or config.swarm.enabled
    agents = flags["agents"] or config.swarm.agent_count
    if flags["dry_run"]:
        destination = "nowhere"
    elif flags["no_branch"]:
        destination = "checkout"
    elif defaults.auto_commit:
        destination = "branch"
    else:
        destination = "patch"
    focuses = [flags["focus"]]
    if is_swarm:
        focuses = share_out(flags["focus"] or config.swarm.specializations, agents)
    harden = defaults.harden_mode
    if flags["mode"]:
        harden = flags["mode"] == "harden"
    require_gain = flags["require_gain"]
    if require_gain is None:
        require_gain = strict
    return TorquePlan(
        target=targets.choose(checkout, config.targets, flags["target"]),
        worker=config.choose_worker(single_file=False),
        limits=Limits.of(flags["clicks"] or defaults.clicks, flags, config),
        boundaries=config.boundaries,
        setup=config.setup,
        test_command=defaults.test_command,
        destination=destination,
        focuses=focuses,
        swarm=is_swarm,
        parallel=config.swarm.parallel,
        adversarial=flags["adversarial"],
        harden=harden,
        require_gain=require_gain,
        strict=strict,
        goal=inputs.text(flags["goal"], "goal", may_be_blank=True).strip(),
    )


def _introduce(run: Run, aims: list[str]) -> None:
    given = run.settings
    planned = str(given["clicks"])
    if given["dry_run"]:
        planned += " (dry run)"
    rows = {
        "run": run.id,
        "target": run.name,
        "path": given["path"],
        "goal": given["goal"],
        "agent": " ".join(filter(None, (given["agent"], given["model"]))),
        "clicks": planned,
        "modes": ", ".join(given["modes"]),
        "focus": ", ".join(given["focuses"]),
        "tests": given["test_command"] or "none yet, so the first clicks add some",
        "score": f"{given['score']:g}/100",
        "aims at": count(len(aims), "finding"),
    }
    lines = [one_line(f"{name}: {value}") for name, value in rows.items() if value]
    output.show([*lines, *(f"  {aim}" for aim in aims[:_AIMS_SHOWN])])


def _conclude(run: Run, root: str) -> None:
    cost = f" · ${run.cost:.2f}" if run.cost else ""
    lines = [
        f"stopped: {run.stop_reason}",
        f"{run_text.totals(run)} · {duration(run.result['seconds'])}{cost}",
    ]
    unproven = sum("no_gain" in click for click in run.kept)
    if unproven:
        lines.append(f"{count(unproven, 'click')} passed the tests but showed no gain.")
    refused = [each for each in run.attempts if each["judge"] == "scan" and each["reason"]]
    if any("no_gain" in each for each in refused):
        lines.append("To keep clicks that show no gain, pass --no-require-gain.")
    patch = run.result["patch"]
    branch = run.settings["branch"]
    if patch:
        lines.append(f"patch: {patch}. Use it with `git apply`.")
    elif run.kept and branch:
        lines.append(f"branch: {branch}.{_next_step(root, branch)}")
        if run.settings["destination"] == "branch":
            lines.append(f"To have it reviewed as a task: `ratchet tighten {run.id} --task`.")
    output.show(map(one_line, lines), run_text.as_json(run) | {"patch": patch})


def _next_step(root: str, branch: str) -> str:
    if git.run(root, "remote", "get-url", "origin").ok:
        step = "git push" if branch == git.default_branch(root) else "ratchet tighten --pr"
    elif branches.checkout_of(root, branch):
        return ""
    else:
        step = f"ratchet tighten && git merge {branch}"
    return f" Next: `{step}`."

"""`ratchet evolve TARGET --goal G`"""

import os
import shlex
from typing import Any

import click

from ratchet.board import caller
from ratchet.cli import output
from ratchet.cli.base import current_repo, flag
from ratchet.cli.loops import run_text
from ratchet.cli.loops.loop_options import LoopCommand, run_options
from ratchet.cli.loops.run_progress import tell_of_spend, watching
from ratchet.evidence import evolving
from ratchet.files.text import one_line
from ratchet.loops import settings
from ratchet.loops.base import Limits, starting
from ratchet.loops.evolve import running
from ratchet.loops.evolve.steps import EvolvePlan
from ratchet.loops.runs import AttemptRecord, Run


class _Nameless(click.Context):
    """This command has no word of its own after `ratchet evolve`."""

    @property
    def command_path(self) -> str:
        return super().command_path.rstrip()


class _EvolveLoopCommand(LoopCommand):
    context_class = _Nameless


@click.command(
    cls=_EvolveLoopCommand,
    example="ratchet evolve parser.py --goal 'Handle CRLF' --test 'make test'",
)
@click.argument("target")
@click.option("--goal", metavar="G", default="", help="What the file should do better.")
@click.option(
    "-n",
    "--iterations",
    type=click.IntRange(1),
    default=2,
    metavar="N",
    help="How many changes to try. Default: 2.",
)
@click.option(
    "--test",
    metavar="CMD",
    help="A command that each change must pass. Without one, nothing is kept.",
)
@click.option(
    "--mode",
    type=click.Choice([*evolving.SUGGESTED_PRESSURES, "auto"]),
    default="auto",
    help="What kind of file it is. By default, that is detected.",
)
@click.option("--write", is_flag=True, help="Change the file. Otherwise the result is a patch.")
@run_options
def evolve_loop(
    target: str, goal: str, test: str | None, mode: str, write: bool, **flags: Any
) -> int:
    """Have an agent improve the file TARGET, and keep each step only if a test passes.

    Exits 0 if a step was kept, 1 if none was or it must ask you, and 3 if it could not start.
    """
    with starting():
        who = caller.of_command(current_repo(), "evolve", None, flag("session"))
        chosen = settings.load(who.checkout.root).with_flags(flags)
        asked: dict[str, Any] = {"goal": goal, "mode": mode, "write": write, "start": os.getcwd()}
        plan = running.plan(who, target, test=test and test.strip(), **asked)
        if not plan.goal:
            verdict = running.ask_for_goal(who, plan)
            output.show(
                f"ASK  What should {plan.target} do better? Say so with --goal.",
                {"verdicts": [verdict]},
            )
            return 1
        proposer = chosen.choose_worker(single_file=True)
    if not flag("json"):
        heading = f"evolving {plan.target} ({plan.mode}) with {proposer.name}: {plan.goal}"
        output.show(one_line(heading, 300))
    limits = Limits.of(flags["iterations"], flags, chosen)
    tell_of_spend(proposer, limits.max_spend)
    with watching(limits.attempts, _describe, proposer, limits) as watch:
        run = running.run(who, plan, proposer, limits, chosen.setup, watch, _warn)
    output.show(_ending(run, plan, who), run_text.as_json(run) | run.result)
    is_delivered = run.result["written"] if write else run.result["patch"]
    if is_delivered and not _is_asking(run):
        return 0
    return 1


def _warn(message: str) -> None:
    output.warn(f"ratchet: {message}")


def _describe(event: AttemptRecord) -> list[str]:
    ruling = event["verdict"]["verdict"] if event["verdict"] else "error"
    lines = [f"{event['number']}  {ruling}  {event['summary']}".rstrip()]
    if event["reason"]:
        lines.append(f"   {event['judge']}: {event['reason']}")
    if ruling == "KEEP" and "no_gain" in event:
        lines.append(f"   no gain was shown: {event['no_gain']}")
    return lines + [f"   | {one_line(line, 200)}" for line in event["detail"].splitlines()[-5:]]


def _is_asking(run: Run) -> bool:
    return any(verdict["verdict"] == "ASK" for verdict in run.result["verdicts"])


def _ending(run: Run, plan: EvolvePlan, who: caller.Caller) -> list[str]:
    root = who.checkout.root
    totals = run_text.totals(run)
    if run.cost:
        totals += f" · ${run.cost:.2f}"
    lines = [f"stopped: {run.stop_reason}", totals]
    # Below the root, `git apply` silently skips what lies outside the current folder.
    git = "git"
    if not os.path.samefile(root, "."):
        git += f" -C {shlex.quote(root)}"
    if run.result["written"]:
        lines.append(f"wrote {plan.target}")
    elif run.result["patch"] and not plan.write:
        patch = shlex.quote(run.result["patch"])
        lines.append(f"{plan.target} is unchanged. To take the result: {git} apply {patch}")
    if _is_asking(run):
        patch = shlex.quote(run.attempts[-1]["patch"] or "")
        lines.append(
            f"The last change was not kept. Read it, and if you agree: {git} apply {patch}"
        )
        if not plan.test:
            tests = running.repo_tests(who)
            if tests:
                lines.append(one_line(f"To use the repo's tests, pass --test {shlex.quote(tests)}"))
            lines += ["Pass --test CMD, or check by hand:"]
            lines += [f"- {check}" for check in evolving.MANUAL_CHECKS[plan.mode]]
    edges = [verdict["nextEdge"] for verdict in run.result["verdicts"] if verdict["nextEdge"]]
    return lines + [f"next edge: {edge}" for edge in edges[-1:]]

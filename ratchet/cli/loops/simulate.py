"""`ratchet simulate`."""

import sys
from pathlib import Path
from typing import Any

import click

from ratchet.cli import output
from ratchet.cli.base import current_checkout, json_option
from ratchet.cli.loops.loop_options import LoopCommand, max_spend_option
from ratchet.cli.loops.run_progress import tell_of_spend
from ratchet.errors import RatchetError, UsageError
from ratchet.files.text import count, one_line
from ratchet.loops import markdown, own_files, settings
from ratchet.loops.base import starting
from ratchet.loops.simulate import api, report, walks
from ratchet.usage import spend
from ratchet.vcs import git

_NAME = "simulate"
_A_DAY = 86_400_000


@click.command(cls=LoopCommand, example="ratchet simulate -s daily-use -p 6 -o docs/friction.md")
@click.option(
    "-s",
    "--scenario",
    default="onboarding",
    help="What they try: onboarding (default), daily-use, premium-upgrade, or your words.",
)
@click.option(
    "-p",
    "--personas",
    type=click.IntRange(1, 20),
    default=5,
    metavar="N",
    help="How many users to simulate. Default: 5.",
)
@click.option(
    "-u", "--url", metavar="BASE", help="The address of a running API that they may also try."
)
@click.option("-o", "--output", "path", metavar="FILE", help="Save the report here, as Markdown.")
@click.option("-m", "--model", metavar="MODEL", help="The model that plays them.")
@click.option(
    "--timeout",
    type=click.IntRange(1, _A_DAY),
    default=120_000,
    metavar="MS",
    help="The time limit for each user, in milliseconds. Default: 120000.",
)
@click.option(
    "--agent",
    type=click.Choice(("claude-code", "codex", "shell")),
    help="The agent that plays them.",
)
@click.option(
    "--agent-command",
    metavar="CMD",
    help="Use this command as the agent. It gets its prompt on standard input.",
)
@max_spend_option
@json_option
def simulate(
    scenario: str,
    personas: int,
    url: str | None,
    path: str | None,
    timeout: int,
    **flags: Any,
) -> None:
    """Have simulated users try your project, and report what got in their way.

    Each is one read-only agent call, in a scratch copy of the last commit.
    """
    with starting():
        if not scenario.strip():
            raise UsageError("The scenario is empty. Name one, or describe it in your own words.")
        base = None
        if url is not None:
            base = api.base_address(url)
        here = current_checkout()
        commit = git.resolve(here.root, "HEAD")
        if commit is None:
            raise RatchetError(
                "The personas read the last commit, and there is none. Commit first."
            )
        if path is not None:
            own_files.require_ours(Path(path), _NAME)
    configured = settings.load(here.root).with_flags(flags)
    player = configured.choose_worker(single_file=False)
    if git.edited_files(here.root, "."):
        output.warn("ratchet: The personas read the last commit, without your uncommitted edits.")
    if base and player.name == "codex":
        output.warn("ratchet: Codex's read-only sandbox has no network. Use claude-code for --url.")
    tell_of_spend(player, configured.max_spend)

    simulation = walks.Simulation(
        here.root,
        commit,
        player,
        scenario.strip(),
        personas,
        base,
        timeout / 1000,
        configured.max_spend,
        configured.max_wait,
    )
    with output.busy(f"Simulating {count(personas, 'persona')}"):
        taken = walks.run(simulation, _tell)
    if not any(walk.reply for walk in taken):
        raise RatchetError(f"No persona answered. {_advice(taken, configured.max_spend)}")
    quote = one_line if path is None and sys.stdout.isatty() else markdown.escape
    lines = report.lines(simulation, taken, quote)
    data = report.as_json(taken)
    if path is None:
        output.show(lines, data)
        return
    try:
        own_files.write_markdown(Path(path), _NAME, lines)
    except (RatchetError, OSError):
        output.show(lines, data)  # It has been paid for.
        raise
    output.show(f"report: {one_line(path)}", data)


def _advice(taken: list[walks.Walk], max_spend: float | None) -> str:
    if any(walk.outcome.rate_limit for walk in taken):
        return "Start again when the agent's limit has lifted, or use another agent."
    spent = spend.total(walk.outcome.spend for walk in taken).dollars
    if max_spend is not None and spent >= max_spend:
        return f"They spent ${spent:.2f}. Raise --max-spend, or ask for fewer personas."
    return "Check the agent, or raise --timeout."


def _tell(walk: walks.Walk) -> None:
    said = walk.problem
    if walk.reply:
        said = count(len(walk.reply.friction), "friction point")
    # Under a spinner only `sys.stderr` is redirected to above it, and click would write past it.
    print(one_line(f"{walk.persona}: {said}"), file=sys.stderr)

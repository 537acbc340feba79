"""`ratchet evolve …`"""

import os

import click

from ratchet.cli import output
from ratchet.cli.base import Group, json_option
from ratchet.cli.caller import current_caller
from ratchet.cli.evidence import record_text
from ratchet.cli.evidence.evidence_args import WriteCommand, json_argument, reading, writer
from ratchet.evidence import evolving, runs, targets, verdicts
from ratchet.evidence import ledger as ledgers
from ratchet.files.text import count, one_line

_MODES = list(evolving.SUGGESTED_PRESSURES)
_mode = click.option(
    "--mode",
    type=click.Choice([*_MODES, "auto"]),
    default="auto",
    help="What kind of file it is. By default, that is detected.",
)
_VERIFY = "ratchet evolve verify parser.py --test 'make test'"
_MUTATION = (
    """ratchet evolve score mutation '[{"name": "cache", "impact": 4, "evidence": 3, """
    """"reversibility": 5, "goalFit": 5, "risk": 2, "complexity": 2}]'"""
)


def _has_goal(args: list[str]) -> bool:
    return any(word.partition("=")[0] == "--goal" for word in args)


class _Evolve(Group):
    """A first word that names no step, but looks like a file, starts the whole loop."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.ignore_unknown_options = _has_goal(args)  # The loop's flags may come before its file.
        return super().parse_args(ctx, args)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        word = args[0]
        is_loop = os.path.exists(word) or not word.isalpha() or _has_goal(args)
        if word in self.commands or not is_loop:
            return super().resolve_command(ctx, args)
        from ratchet.cli.loops.evolve_loop import evolve_loop

        return "", evolve_loop, args


@click.group(
    cls=_Evolve,
    example=f"ratchet evolve parser.py --goal 'Handle CRLF' --test 'make test'\n{_VERIFY}",
    subcommand_metavar="TARGET --goal G | COMMAND [ARGS]...",
)
def evolve() -> None:
    """Change one file a step at a time, and keep a step only if a test passes.

    With a file as TARGET, an agent runs the whole loop: see `ratchet evolve FILE --help`.
    """


@evolve.command(example="ratchet evolve snapshot parser.py --goal 'Handle CRLF'")
@click.argument("target")
@click.option("--goal", metavar="G", default="", help="What the change is for.")
@_mode
@json_option
def snapshot(target: str, goal: str, mode: str) -> None:
    """Show the file TARGET's hash, size and git state before a change."""
    baseline = evolving.snapshot(current_caller(), target, goal=goal, mode=mode, start=os.getcwd())
    output.show(record_text.details(baseline | {"git": baseline["git"]["state"]}), baseline)


@evolve.command(example="ratchet evolve pressure docs")
@click.argument("mode", type=click.Choice(_MODES), default="code")
@json_option
def pressure(mode: str) -> None:
    """Suggest qualities to improve in this kind of file. Choose one, or at most two."""
    suggestions = evolving.pressures(mode)
    output.show(record_text.details(suggestions), suggestions)


@evolve.group(cls=Group, example=_MUTATION)
def score() -> None:
    """Rank candidate changes."""


@score.command(example=_MUTATION)
@click.argument("candidates", metavar="JSON")
@json_option
def mutation(candidates: str) -> None:
    """Rank candidate changes, best first.

    JSON lists objects that have a name and six ratings from 1 to 5. The score is
    impact * evidence * reversibility * goalFit - risk - complexity.
    """
    ranked = evolving.rank_mutations(json_argument(candidates))
    rows = [[str(row["score"]), one_line(row["name"], 120)] for row in ranked["ranking"]]
    ending = [f"winner: {rows[0][1]}", f"cannot see: {ranked['cannotSee']}"]
    output.show([*output.table(rows), *ending], ranked)


@evolve.command(cls=WriteCommand, example=_VERIFY)
@click.argument("target")
@click.option(
    "--test",
    "command",
    metavar="CMD",
    help="The test. It is run at the repo's root, and its result is recorded.",
)
@_mode
@click.option(
    "--artifact", "artifact_id", metavar="ID", help="The artifact that this run is proof for."
)
@json_option
def verify(target: str, command: str | None, mode: str, artifact_id: str | None) -> int:
    """Run a test against the target's present content. Exits 1 unless it passes.

    TARGET is a file or an artifact's id. With no test, it prints what to check by hand.
    A test of code is run again in a scratch copy, where it must fail with the file broken.
    """
    caller = writer() if command else current_caller()
    with ledgers.reading(caller) as ledger:
        found = targets.resolve(ledger, target, artifact_id, os.getcwd())
    mode = found.mode(mode)
    found.require_content()
    if not command:
        checks = evolving.MANUAL_CHECKS[mode]
        heading = "Nothing was run or recorded. Answer these in the verdict's manualChecks:"
        data = {"target": found.name, "mode": mode, "checklist": checks, "run": None}
        output.show([heading, *(f"- {check}" for check in checks)], data)
        return 0
    run = runs.verify(caller, command, found)
    passed = run["status"] == "pass"
    tail = [f"  | {one_line(line, 500)}" for line in run["tail"].splitlines()]
    if passed:
        tail = tail[-5:]
        result = f"{run['id']}  pass  {found.name}  {command}"
    else:
        result = runs.ending(run)
    output.show([*tail, one_line(result)], run)
    if run.get("doubt"):
        output.warn(one_line(f"ratchet: {runs.doubt(run)} A KEEP needs a test that uses the file."))
    return 0 if passed else 1


@evolve.group(cls=Group, invoke_without_command=True, example="ratchet evolve log")
@json_option
def log() -> None:
    """List the verdicts (decisions to keep or revert a change), oldest first."""
    if click.get_current_context().invoked_subcommand is None:
        with reading() as ledger:
            records = ledger.find("verdicts")
        output.show([record_text.verdict(r) for r in records] or "No verdicts yet.", records)


@log.command(
    cls=WriteCommand,
    example="""ratchet evolve log append '{"target": "parser.py", "verdict": "REVERT"}'""",
)
@click.argument("item", metavar="JSON")
@json_option
def append(item: str) -> None:
    """Record a verdict on a change: KEEP, REVERT, ASK or REVERTED_AND_LEARNED.

    JSON is an object, @FILE, or - for standard input. A KEEP must cite a passing run of `evolve
    verify`, as "verification": {"runs": ["run-1"]}. For code it also needs a "seam", which states
    that the test reached the code in the way that users will. Its keys are seamMatch, testedSeam,
    shipSeam and independentFromBuilderMethod.
    """
    given = json_argument(item)
    caller = writer()
    with ledgers.writing(caller) as ledger:
        record = verdicts.append(ledger, given, start=os.getcwd())
    output.show(record_text.verdict(record), record)
    try:
        evolving.export_verdict(caller, record)
    except OSError as error:
        output.warn(f"ratchet: recorded, but not added to {evolving.LOG_FILE}: {error.strerror}.")


@evolve.command(example="ratchet evolve status")
@json_option
def status() -> None:
    """Count the verdicts."""
    with reading() as ledger:
        found = evolving.status(ledger)
    counts = ", ".join(f"{number} {name}" for name, number in found["counts"].items())
    lines = [f"{count(found['total'], 'verdict')}: {counts}"]
    if found["last"]:
        lines.append(f"last: {record_text.verdict(found['last'])}")
    output.show(lines, found)


@evolve.command("next", example="ratchet evolve next")
@json_option
def next_edge() -> None:
    """Print what to improve next, from the latest verdict that has a nextEdge."""
    with reading() as ledger:
        edge = evolving.next_edge(ledger)
    output.show(one_line(edge or "No verdict has said what to improve next."), {"nextEdge": edge})

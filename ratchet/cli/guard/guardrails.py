"""`ratchet guardrails …`"""

import json
import os
import sys
from typing import Any

import click

from ratchet import clock, config, guard
from ratchet.cli import output
from ratchet.cli.base import Group, current_repo, flag, json_option, text_argument
from ratchet.config.schema import CHOICES
from ratchet.errors import UsageError
from ratchet.files.text import count, one_line
from ratchet.guard import blocks, inspection
from ratchet.guard import replay as replaying
from ratchet.guard.call import ASK, BLOCK, Call, Verdict
from ratchet.hosts import transcripts
from ratchet.shell import UNKNOWN, ProgramRun, paths
from ratchet.vcs import checkout

EXIT_BLOCKED = 2
_ALLOWED = "allow: no rule objects"
_EXAMPLES_PER_RULE = 5

_agent_option = click.option(
    "--agent",
    default="",
    metavar="TYPE",
    help="Judge it as a call by this type of subagent, such as ratchet:reviewer.",
)
_PROFILES = click.Choice(CHOICES["guardrails.profile"])
_profile_option = click.option(
    "--profile", type=_PROFILES, help="Judge by this set of rules instead of the repo's."
)


@click.group(cls=Group, example="ratchet guardrails explain 'cd .. && rm -rf build'")
def guardrails() -> None:
    """Try, list, check and switch the rules that judge every tool call."""


@guardrails.command(example="""ratchet guardrails test Bash '{"command": "git reset --hard"}'""")
@click.argument("tool")
@click.argument("tool_input", metavar="JSON")
@_agent_option
@_profile_option
@json_option
def test(tool: str, tool_input: str, agent: str, profile: str | None) -> int:
    """Say whether the guard would stop a tool call, and exit 2 if so.

    TOOL is a tool's name, such as Bash or Write. JSON is its input, or - to read standard input.
    """
    try:
        fields = json.loads(text_argument(tool_input))
        if not isinstance(fields, dict):
            raise ValueError("it is not an object")
        call = _call(tool, fields, agent, profile)
        verdict = guard.judge(call)
    except (ValueError, RecursionError) as error:
        example = '{"command": "ls"} or {"file_path": "app.py"}'
        raise UsageError(f"JSON is not a tool's input ({error}). Write it as {example}.") from None
    # Scripts take silence to mean that the call is allowed.
    line = ""
    if verdict:
        line = verdict.line
    elif sys.stdout.isatty():
        line = _ALLOWED
    output.show(line, _verdict_json(verdict))
    _warn_of_mistakes(call)
    if verdict and verdict.action in (BLOCK, ASK):
        return EXIT_BLOCKED
    return 0


@guardrails.command(example="ratchet guardrails explain 'cd .. && rm -rf build'")
@click.argument("command")
@click.option("--powershell", is_flag=True, help="Read it as PowerShell.")
@_agent_option
@_profile_option
@json_option
def explain(command: str, powershell: bool, agent: str, profile: str | None) -> None:
    """Show what a command would run and touch, and what each rule says. Nothing is run."""
    tool = "PowerShell" if powershell else "Bash"
    call = _call(tool, {"command": text_argument(command)}, agent, profile)
    verdicts = list({verdict.line: verdict for verdict in guard.verdicts(call)}.values())
    runs = [_run_json(run) for run in call.runs]
    lines = []
    for run in runs:
        lines += _run_lines(run)
    said = [f"{verdict.action}: {verdict.line}" for verdict in verdicts]
    lines += said or [_ALLOWED]
    output.show(lines, {"commands": runs, "verdicts": [_verdict_json(v) for v in verdicts]})
    _warn_of_mistakes(call)


@guardrails.command("list", example="ratchet guardrails list")
@json_option
def list_rules() -> None:
    """List the rules, with their kind, source and state."""
    repo = _repo()
    settings = config.load(repo.main)
    rules = inspection.listed_rules(settings)
    rows = [[one_line(cell) for cell in rule] for rule in rules]
    output.show(output.table(rows), [rule._asdict() for rule in rules])
    for problem in settings.problems:
        output.warn(f"ratchet: {problem}")


@guardrails.command(example="ratchet guardrails check")
@json_option
def check() -> int:
    """Validate the config files and run each rule's examples. Exits 1 on an error."""
    from ratchet.loops import settings as loop_settings

    repo = _repo()
    settings = config.load(repo.main)
    loop_errors, loop_warnings = loop_settings.faults(repo.root)
    errors = settings.errors + inspection.failed_examples(repo, settings)
    errors += [error for error in loop_errors if one_line(error) not in errors]
    warnings = settings.warnings + loop_warnings
    if settings.override_notice():
        warnings.append(settings.override_notice())
    active = sum(rule.state == "on" for rule in inspection.listed_rules(settings))
    examples = sum(len(texts) for rule in settings.rules for texts in rule["examples"].values())
    output.show(
        [
            *(f"error: {one_line(error)}" for error in errors),
            *(f"warning: {warning}" for warning in warnings),
            f"{count(active, 'rule')} on, {count(examples, 'example')} run, "
            f"{count(len(errors), 'error')}",
        ],
        {"ok": not errors, "errors": errors, "warnings": warnings},
    )
    return 1 if errors else 0


@guardrails.command(example="ratchet guardrails log --limit 5")
@click.option(
    "--limit",
    type=click.IntRange(min=0),
    default=20,
    metavar="N",
    help="List the last N. Default: 20.",
)
@json_option
def log(limit: int) -> None:
    """List the calls that were blocked lately, numbered for `allow`. Secrets are hidden."""
    logged = blocks.recent(_repo().main)
    entries = logged[max(0, len(logged) - limit) :]
    rows = [[str(e["n"]), e["at"][:19] + "Z", e["rule"], e["tool"], e["call"]] for e in entries]
    lines = output.table([one_line(cell, 120) for cell in row] for row in rows)
    output.show(lines, [_block_json(entry) for entry in entries])
    if not entries and not flag("json"):
        output.warn("No blocks to list.")


@guardrails.command(example="ratchet guardrails allow 12")
@click.argument("number", metavar="N", type=int)
@json_option
def allow(number: int) -> None:
    """Let call N of `guardrails log` through once, within ten minutes. Agents may not."""
    entry = blocks.allow(number)
    line = f"allowed once, for ten minutes: {entry['tool']} {entry['call']}"
    output.show(one_line(line), _block_json(entry))


@guardrails.command("profile", example="ratchet guardrails profile standard")
@click.argument("profile", type=_PROFILES, required=False)
@json_option
def show_or_set_profile(profile: str | None) -> None:
    """Show how strict the guard is, or set that in ratchet.toml. Agents may not set it."""
    from ratchet.setup import guard_settings, opt_in

    if profile is None:
        profile = config.load(_repo().main).guardrails.profile
        output.show(profile, {"profile": profile, "changed": False})
        return
    changed = guard_settings.set_profile(current_repo(), profile)
    output.show(opt_in.ENFORCED[profile], {"profile": profile, "changed": changed})


@guardrails.command(example="ratchet guardrails off big-read")
@click.argument("rule", metavar="ID")
@json_option
def off(rule: str) -> None:
    """Turn a rule off in ratchet.toml. `guardrails list` has the IDs. Agents may not."""
    from ratchet.setup import guard_settings

    _show_switch(rule, "off", changed=guard_settings.turn_off(current_repo(), rule))


@guardrails.command(example="ratchet guardrails on big-read")
@click.argument("rule", metavar="ID")
@json_option
def on(rule: str) -> None:
    """Turn a rule back on in ratchet.toml. Agents may not."""
    from ratchet.setup import guard_settings

    _show_switch(rule, "on", changed=guard_settings.turn_on(current_repo(), rule))


@guardrails.command(example="ratchet guardrails replay --since 7d --profile standard")
@click.option(
    "--since",
    default="30d",
    metavar="WINDOW",
    help="How far back to look, such as 7d or a date. Default: 30d.",
)
@_profile_option
@json_option
def replay(since: str, profile: str | None) -> None:
    """Judge this repo's past tool calls by today's rules, with the files as they are now."""
    repo = _repo()
    start = clock.since(since)
    settings = _settings(repo, profile)
    files = transcripts.files([repo.main, *repo.linked_roots()], start)
    reading = output.progress(files, "Reading transcripts")
    found = replaying.summarize(repo, settings, reading, start)
    profile = settings.guardrails.profile
    by_rule = found.calls_by_rule()
    sessions_by_rule = found.sessions_by_rule()
    lines = [
        f"{count(found.calls, 'call')} judged, {len(found.stopped):,} would be stopped",
        f"{found.sessions_stopped():,} of {count(found.sessions, 'session')} would be stopped "
        f"at least once under the {profile} profile",
    ]
    for rule, number in by_rule.items():
        calls = dict.fromkeys(f"{e.tool}: {e.call}" for e in found.stopped if e.rule == rule)
        lines.append(one_line(f"{rule}  {number:,} in {count(sessions_by_rule[rule], 'session')}"))
        lines += [f"    {one_line(call, 120)}" for call in list(calls)[:_EXAMPLES_PER_RULE]]
    data = {
        "calls": found.calls,
        "by_rule": by_rule,
        "blocked": [entry._asdict() for entry in found.stopped],
        "profile": profile,
        "sessions": found.sessions,
        "sessions_stopped": found.sessions_stopped(),
        "sessions_by_rule": sessions_by_rule,
    }
    output.show(lines, data)


def _run_lines(run: dict[str, Any]) -> list[str]:
    heading = one_line(" ".join(run["argv"]) or "(redirection)", 200)
    if run["wrappers"]:
        heading += f"  (through {', '.join(run['wrappers'])})"
    lines = [heading, one_line(f"    in      {run['cwd']}")]
    for touch in run["touches"]:
        line = f"    {touch['verb']:7} {touch['path']}"
        if touch["recursive"]:
            line += "  (recursive)"
        lines.append(one_line(line))
    return lines


def _show_switch(rule: str, state: str, *, changed: bool) -> None:
    verb = "is now" if changed else "was already"
    line = f"{rule} {verb} {state}"
    output.show(one_line(line), {"id": rule, "state": state, "changed": changed})


def _repo() -> checkout.Checkout:
    repo = current_repo()
    if not repo.opted_in:
        output.warn("ratchet: no ratchet.toml here, so the hooks do nothing. Run `ratchet init`.")
    return repo


def _call(tool: str, fields: dict[str, Any], agent: str, profile: str | None) -> Call:
    repo = _repo()
    return Call(tool, fields, os.getcwd(), repo, _settings(repo, profile), agent)


def _settings(repo: checkout.Checkout, profile: str | None) -> config.Config:
    settings = config.load(repo.main)
    if profile:
        return settings.with_profile(profile)
    return settings


def _warn_of_mistakes(call: Call) -> None:
    for mistake in inspection.input_mistakes(call):
        output.warn(f"ratchet: {one_line(mistake, 300)}")


def _block_json(entry: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in entry.items() if key != "key"}


def _verdict_json(verdict: Verdict | None) -> dict[str, str | None]:
    if verdict is None:
        return {"action": "allow", "rule": None, "message": None}
    return {"action": verdict.action, "rule": verdict.rule, "message": verdict.message}


def _run_json(run: ProgramRun) -> dict[str, Any]:
    return {
        "argv": [_known(arg) for arg in run.argv],
        "cwd": _known(run.cwd),
        "wrappers": list(run.wrappers),
        "touches": [
            {"verb": touch.verb, "path": _known(touch.path), "recursive": touch.recursive}
            for touch in run.touches
        ],
    }


def _known(text: str) -> str:
    return text.replace(paths.FOUND, "*").replace(UNKNOWN, "…")

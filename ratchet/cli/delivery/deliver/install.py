"""`ratchet deliver init`, `update`, `uninstall` and `skills`."""

import shlex
from collections import Counter

import click

from ratchet import __version__
from ratchet.cli import output
from ratchet.cli.base import Command, current_checkout
from ratchet.delivery.install import init, manifest, uninstall, update, user_skills
from ratchet.delivery.install.steps import InstallPlan
from ratchet.files import text

_SKILL_FOLDERS = (".agents/skills/", ".claude/skills/")


@click.command(
    "init",
    cls=Command,
    example="ratchet deliver init\n"
    "ratchet deliver init --github --source git+https://example.com/ratchet.git@v0.2.0",
)
@click.option("--github", is_flag=True, help="Queue on GitHub: add workflows, and create labels.")
@click.option(
    "--source",
    metavar="SOURCE",
    help="With --github: the git address that the workflows install ratchet from.",
)
@click.option(
    "--profile",
    metavar="A,B",
    help=f"The parts to write: any of {', '.join(manifest.PROFILES)}. Default: core,herd.",
)
@click.option("--dry-run", is_flag=True, help="Only say what would change.")
@click.option("--force", is_flag=True, help="Replace edited files, and others in the way.")
def init_command(
    github: bool, source: str | None, profile: str | None, dry_run: bool, force: bool
) -> None:
    """Set delivery up here: write the agents' manual, GATES.md, memory files and skills."""
    repo = current_checkout()
    profiles = None
    if profile is not None:
        profiles = _names(profile)
    done = init.install(
        repo, profiles=profiles, github=github, source=source, force=force, dry_run=dry_run
    )
    lines = []
    if done.opted_in:
        verb = "would opt" if dry_run else "opted"
        lines.append(f"{verb} the repo in")
    lines += [f"saved {backup}" for backup in done.backups]
    lines += _plan_lines(done.plan, dry_run)
    if not done.plan.steps:
        lines.append("nothing to write")
    output.show(lines)
    if done.lacks_venv:
        output.warn(
            "ratchet: A fresh clone, as on a CI runner, has no .venv, so the gates fail there. "
            "Fill in the first row of GATES.md."
        )
    if github:
        from ratchet.delivery.hosted.prepare import prepare

        if not done.chosen.source:
            output.warn(
                "ratchet: The workflows fail until they know where to install ratchet from. "
                "Pass --source, or set the repository variable RATCHET_SOURCE."
            )
        output.show(prepare(repo.main, dry_run=dry_run))
    if done.plan.steps and not dry_run:
        output.show("Next: check the commands in GATES.md, commit, and read plan/README.md.")


@click.command("update", cls=Command, example="ratchet deliver update")
@click.argument("version", required=False)
@click.option("--force", is_flag=True, help="Replace edited files too, on the branch.")
def update_command(version: str | None, force: bool) -> None:
    """Refresh what init wrote, on a new branch for review.

    VERSION, if given, must be the version of ratchet that you are running.
    """
    done = update.update(current_checkout(), version, force=force)
    lines = _plan_lines(done.plan, dry_run=False)
    if not done.branch:
        output.show([*lines, f"nothing to update for ratchet {__version__}"])
        return
    if done.chosen.github:
        lines.append(f"Check that the workflows' source gives ratchet {__version__} too.")
    changes = shlex.quote(f"{done.main}...{done.branch}")
    output.show(
        [f"On the branch {done.branch}:", *lines, f"Next: read `git diff {changes}`, and merge it."]
    )


@click.command("uninstall", cls=Command, example="ratchet deliver uninstall --yes")
@click.option("--yes", is_flag=True, help="Remove the files. Without it, only list them.")
@click.option("--purge-memory", is_flag=True, help="Also remove the three files in memory/.")
@click.option("--purge-plans", is_flag=True, help="Also remove the committed plan files.")
@click.option(
    "--purge-generated",
    metavar="A,B",
    default="",
    help="Also remove these files, such as GATES.md or memory/USER.md.",
)
def uninstall_command(
    yes: bool, purge_memory: bool, purge_plans: bool, purge_generated: str
) -> None:
    """Remove what init wrote and you have not edited."""
    plan = uninstall.uninstall(
        current_checkout(),
        memory=purge_memory,
        plans=purge_plans,
        generated=_names(purge_generated),
        dry_run=not yes,
    )
    lines = _plan_lines(plan, dry_run=not yes)
    if not plan.steps:
        lines.append("nothing to remove")
    elif yes:
        lines.append("Next: commit the removal.")
    else:
        lines.append("Nothing has changed. Pass --yes to remove them.")
    output.show(lines)


@click.command("skills", cls=Command, example="ratchet deliver skills --user claude")
@click.option(
    "--user",
    "host",
    type=click.Choice(["claude", "agents"]),
    required=True,
    help="Claude Code's folder, or ~/.agents for Codex and Gemini CLI.",
)
@click.option("--remove", is_flag=True, help="Take them out again.")
def skills_command(host: str, remove: bool) -> None:
    """Put the delivery skills in your home, for every repo."""
    changes = user_skills.plan(host, remove=remove)
    for change in changes:
        change.make()
    unchanged = "nothing to remove" if remove else "already installed"
    output.show([change.made for change in changes] or unchanged)


def _names(listed: str) -> list[str]:
    return [name.strip() for name in listed.split(",") if name.strip()]


def _plan_lines(plan: InstallPlan, dry_run: bool) -> list[str]:
    """Return a line for each file, but one for a whole folder of skills."""
    write = "wrote"
    remove = "removed"
    keep = "kept"
    if dry_run:
        write = "would write"
        remove = "would remove"
        keep = "would keep"
    counted: Counter[tuple[str, str]] = Counter()
    for step in plan.steps:
        where = next(filter(step.path.startswith, _SKILL_FOLDERS), step.path)
        if step.path in manifest.SHARED and (step.data or step.digest):
            where = f"the block in {where}"
        is_removal = step.data is None or (step.path in manifest.SHARED and not step.digest)
        verb = remove if is_removal else write
        counted[verb, where] += 1
    lines = []
    for (verb, where), files in counted.items():
        if where in _SKILL_FOLDERS:
            lines.append(f"{verb} {text.count(files, 'file')} in {where}")
        else:
            lines.append(f"{verb} {where}")
    return lines + [f"{keep} {text.one_line(path)}: {why}" for path, why in plan.kept.items()]

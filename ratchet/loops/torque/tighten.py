"""Finishing a run: its final log, and a pull request."""

from ratchet.errors import RatchetError
from ratchet.loops import runs, scratch
from ratchet.loops.runs import INTERRUPTED, Run
from ratchet.loops.torque import destination, logbook, progress
from ratchet.vcs import branches, git
from ratchet.vcs.checkout import Checkout


def finalise(checkout: Checkout, run: Run) -> None:
    """Commit a run's final log. Doing it again changes nothing."""
    if run.settings["dry_run"]:
        raise RatchetError(f"{run.id} was a dry run, and committed nothing. Name another run.")
    if run.state == "running":
        raise RatchetError(f"The run on {run.name} is still going. Try again when it has finished.")
    if not run.kept:
        raise RatchetError(f"No click landed on {run.name}. See why with `ratchet log {run.id}`.")
    root = checkout.root
    branch = run.settings["branch"]
    if branch is None:
        raise RatchetError(
            f"The run on {run.name} committed nothing, because auto_commit is off. "
            f"Use `git apply` on {run.result.get('patch') or 'the patches of its clicks'}."
        )
    with scratch.workspace(root, run.name) as space:
        tip = branches.tip(root, branch)
        last_click = runs.commit_of(run.kept[-1])
        if tip is None or not git.is_ancestor(root, last_click, tip):
            raise RatchetError(
                f"The branch {branch} is gone, or lacks the last click. "
                f"Bring it back with `git branch -f {branch} {last_click[:12]}`."
            )
        destination.require_own_log(root, tip, run.name, on_disk=False)
        if not run.stop_reason:
            run.end(INTERRUPTED)
        if not progress.overview(run)["tightened"]:
            run.note("tightened")
        logged = destination.commit_log(space, run, tip)
        if git.resolve(root, f"{logged}^{{tree}}") != git.resolve(root, f"{tip}^{{tree}}"):
            branches.move(root, branch, logged, expected=tip)
        destination.write_state(root, run)


def open_pull_request(checkout: Checkout, run: Run, *, draft: bool) -> str:
    """Push the run's branch, never by force, and return the pull request's address."""
    from ratchet.github import client, origin, pulls

    branch = run.settings["branch"]
    started_on = run.settings["started_on"]
    assert branch, "a run with no branch is refused before this"
    if branch == git.default_branch(checkout.root):
        raise RatchetError(f"The clicks are on {branch} itself. Push it yourself, with no --pr.")
    github = client.connect(checkout.main)
    base = github.get("")["default_branch"]
    origin.push(github.credentials, checkout.root, f"refs/heads/{branch}", branch)
    for note in run.notes:
        if note["kind"] == "pull_request":
            return str(note["url"])
    title = logbook.title(run)
    if started_on not in (None, branch) and github.find(f"/git/ref/heads/{started_on}"):
        base = started_on
    pull = pulls.offer(github, branch, base, title, logbook.as_markdown(run), draft=draft)
    run.note("pull_request", url=pull["html_url"])
    return str(pull["html_url"])

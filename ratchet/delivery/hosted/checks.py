"""A commit's checks. GitHub keeps two kinds apart: check runs and commit statuses."""

import re
from contextlib import suppress

from ratchet import clock
from ratchet.delivery.backend import ChecksUnreadable, MergeDelayed
from ratchet.delivery.install import workflows
from ratchet.delivery.model import Change, StatusCheck
from ratchet.errors import RatchetError
from ratchet.files.text import printable
from ratchet.github import pulls
from ratchet.github.client import Client, Json, Refused, for_checks
from ratchet.github.credentials import CHECKS_TOKEN

# A review starts this job on the pull request's commit. Its green says nothing of the code.
_OWN_JOB = "review-verdict"
_INTERRUPTED = ("cancelled", "action_required", "stale")
_LOG_NOISE = re.compile(r"^\d{4}-\d\d-\d\dT[\d:.]+Z |\x1b\[[\d;]*[A-Za-z]", re.M)
_LAST_ERROR = re.compile(r".*^##\[error\][^\n]*", re.M | re.S)


class Checks:
    client: Client

    def checks(self, change: Change) -> list[StatusCheck]:
        runs = self._runs_on(change.head)
        try:
            return runs + self._statuses_on(change.head)
        except ChecksUnreadable as error:
            # A workflow that an older ratchet installed may not read statuses. They matter only
            # if the runs would let the change through, and GitHub sees something in its way.
            if all(run.passed for run in runs) and not self._is_clean(change):
                raise MergeDelayed(f"GitHub does not call it ready to merge. {error}") from None
            return runs

    def red_checks(self, change: Change) -> list[StatusCheck]:
        if self._is_clean(change):
            return []
        return [check for check in self._readable_on(change.head) if check.is_red]

    def checks_of_main(self, commit: str) -> list[StatusCheck]:
        """Return a commit's checks, except ratchet's own jobs that test none of its code."""
        own_jobs = set(workflows.PROFILE_OF) - {"pr-gates"}
        return [check for check in self._readable_on(commit) if check.name not in own_jobs]

    def log_of(self, check: StatusCheck) -> str:
        """Return a job's log as far as its last error. What follows that is the job's clean-up."""
        if check.job is None:
            return ""
        try:
            log = for_checks(self.client).text(f"/actions/jobs/{check.job}/logs")
        except RatchetError as error:
            return f"Its log could not be read. {error}"
        log = _LOG_NOISE.sub("", log)
        failed = _LAST_ERROR.match(log)
        if failed:
            log = failed[0]
        return printable(log)

    def _is_clean(self, change: Change) -> bool:
        """Return whether GitHub itself says that nothing on the head is red or still running."""
        pull = pulls.with_merge_state(self.client, change.number)
        return bool(pull["mergeable_state"] == "clean" and pull["head"]["sha"] == change.head)

    def _readable_on(self, commit: str) -> list[StatusCheck]:
        """Return a commit's check runs, and its statuses if the token may read them."""
        found = self._runs_on(commit)
        with suppress(ChecksUnreadable):
            found += self._statuses_on(commit)
        return found

    def _runs_on(self, commit: str) -> list[StatusCheck]:
        runs = self._listed(f"/commits/{commit}/check-runs", "check_runs")
        runs.sort(key=lambda run: run["id"])
        return [_of_run(run) for run in runs if _has_a_say(run, runs)]

    def _statuses_on(self, commit: str) -> list[StatusCheck]:
        # The combined state is of no use: it is `pending` when there is no status at all.
        listed = self._listed(f"/commits/{commit}/status", "statuses")
        return [_of_status(status) for status in listed]

    def _listed(self, path: str, under: str) -> list[Json]:
        client = for_checks(self.client)
        try:
            return list(client.each(path, under))
        except Refused as refusal:
            if refusal.status != 403 or "not accessible" not in refusal.reason:
                raise
            raise ChecksUnreadable(_advice(client, refusal)) from None


def _advice(client: Client, refusal: Refused) -> str:
    if "integration" in refusal.reason:
        return (
            "This workflow or app may not read checks. Give it `checks: read` and "
            "`statuses: read`; `ratchet deliver update` does that for ratchet's workflows."
        )
    return (
        f"The token from {client.credentials.source} is fine-grained, and cannot read checks. "
        f"Set {CHECKS_TOKEN} to a classic token or to what `gh auth token` prints. "
        "For a workflow, run `ratchet deliver update`."
    )


def _of_run(run: Json) -> StatusCheck:
    words = [run["output"].get(name) for name in ("title", "summary", "text")]
    passed = None
    if run["status"] == "completed":
        passed = run["conclusion"] == "success"
    finished_at = None
    if run["completed_at"]:
        finished_at = clock.parse(run["completed_at"])
    job = None
    if (run["app"] or {}).get("slug") == "github-actions":
        job = run["id"]
    return StatusCheck(
        name=run["name"],
        passed=passed,
        finished_at=finished_at,
        output="\n".join(filter(None, [run["html_url"], *words])),
        interrupted=run["conclusion"] in _INTERRUPTED,
        job=job,
    )


def _of_status(status: Json) -> StatusCheck:
    output = "\n".join(filter(None, [status["target_url"], status["description"]]))
    if status["state"] == "pending":
        return StatusCheck(status["context"], None, None, output)
    finished_at = clock.parse(status["updated_at"])
    return StatusCheck(status["context"], status["state"] == "success", finished_at, output)


def _has_a_say(run: Json, runs: list[Json]) -> bool:
    """Return whether a run counts. One that was skipped, or cancelled for a newer, does not."""
    if run["name"] == _OWN_JOB:
        return False
    if run["conclusion"] == "cancelled":
        return not any(other["name"] == run["name"] and other["id"] > run["id"] for other in runs)
    return run["conclusion"] not in ("skipped", "neutral")

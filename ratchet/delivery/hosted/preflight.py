"""Finding out whether a workflow may open a pull request, before an agent is paid to write one.

That is a setting of the repo, which is off by default. A workflow's own token cannot read it, so
the only way to know is to open one.
"""

import secrets

from ratchet import clock
from ratchet.delivery.hosted import people
from ratchet.delivery.hosted.branches import Branches
from ratchet.errors import RatchetError
from ratchet.github import pulls
from ratchet.github.client import Refused, is_workflow_token
from ratchet.vcs import commits

SETTING = "`Allow GitHub Actions to create and approve pull requests` in Settings, Actions, General"
_TITLE = "Check that Actions may open pull requests"
_BODY = "Ratchet opened this empty pull request before it started an agent, and closed it at once."
_PROOF_LASTS_SECONDS = 7 * 24 * 3600


class Preflight(Branches):
    def require_can_submit(self) -> None:
        if not is_workflow_token(self.client) or self._has_opened_one_lately():
            return
        tip = self.fetch(self.main)
        if tip is None:
            return  # A claim says what to do about that.
        branch = f"ratchet/trial-{secrets.token_hex(4)}"
        self.share(branch, commits.commit(self.caller.repo, f"{tip}^{{tree}}", tip, _TITLE))
        try:
            pulls.offer(self.client, branch, self.main, _TITLE, _BODY)
        except Refused as refusal:
            if "not permitted to create" not in refusal.reason:
                raise
            raise RatchetError(
                "This workflow may not open pull requests, so no agent was started. "
                f"Turn on {SETTING}, or add the secret FACTORY_PAT."
            ) from None
        finally:
            self._delete(branch)  # That closes the pull request.

    def _has_opened_one_lately(self) -> bool:
        since = clock.now() - _PROOF_LASTS_SECONDS
        return any(
            people.login_of(pull) == people.WORKFLOW_BOT and clock.parse(pull["created_at"]) > since
            for pull in self.client.get("/pulls", state="all", per_page=100)
        )

"""Branches, tags and releases, as GitHub has them."""

from ratchet import clock
from ratchet.board.caller import Caller
from ratchet.github import origin
from ratchet.github.client import Client, Refused


class Branches:
    caller: Caller
    client: Client

    @property
    def main(self) -> str:
        return self.caller.config.repo.default_branch

    def fetch(self, branch: str) -> str | None:
        tip = self._tip(branch)
        return tip and origin.fetch(self.client.credentials, self.caller.repo, branch, tip)

    def branches(self) -> list[str]:
        return [branch["name"] for branch in self.client.each("/branches")]

    def last_commit_at(self, branch: str) -> float | None:
        if not self._ahead_by(branch):
            return None
        newest = self.client.get("/commits", sha=branch, per_page=1)[0]
        return clock.parse(newest["commit"]["committer"]["date"])

    def share(self, branch: str, commit: str) -> None:
        origin.push(self.client.credentials, self.caller.repo, commit, branch)

    def drop_if_empty(self, branch: str) -> None:
        if branch != self.main and self._ahead_by(branch) == 0:
            self._delete(branch)

    def tags(self) -> list[str]:
        return [tag["name"] for tag in self.client.each("/tags")]

    def publish(self, tag: str, notes: str) -> str | None:
        asked = {"tag_name": tag, "name": tag, "body": notes, "target_commitish": self.main}
        release = self.client.write_once(
            "POST", "/releases", asked, look=lambda: self.client.find(f"/releases/tags/{tag}")
        )
        return str(release["html_url"])

    def _tip(self, branch: str) -> str | None:
        try:
            ref = self.client.find(f"/git/ref/heads/{branch}")
        except Refused as refusal:
            if refusal.status != 409:  # The repo has no commit at all.
                raise
            return None
        if ref is None and branch == self.main:
            # A repo that the token cannot see gives the same 404, and deserves its own message.
            self.client.get("")
        return str(ref["object"]["sha"]) if ref else None

    def _ahead_by(self, branch: str) -> int | None:
        """Return how many of a branch's commits main lacks, or None if there is no such branch."""
        compared = self.client.find(f"/compare/{self.main}...{branch}", per_page=1)
        return int(compared["ahead_by"]) if compared else None

    def _starting_with(self, prefix: str) -> list[str]:
        listed = self.client.get(f"/git/matching-refs/heads/{prefix}")
        return [ref["ref"].removeprefix("refs/heads/") for ref in listed]

    def _delete(self, branch: str) -> None:
        try:
            self.client.write("DELETE", f"/git/refs/heads/{branch}")
        except Refused:
            if self._tip(branch):
                raise

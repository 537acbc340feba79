"""Changes as pull requests, with their reviews."""

import re
from typing import Any, Literal

from ratchet import clock
from ratchet.delivery.hosted import people
from ratchet.delivery.hosted.issues import labels_on, text_of
from ratchet.delivery.hosted.merging import PullMerger
from ratchet.delivery.model import (
    CONFLICT,
    HIGH_RISK,
    Change,
    Item,
    Review,
    branch_of,
    number_on,
)
from ratchet.github import pulls
from ratchet.github.client import Json, Refused

_CLOSES = re.compile(r"^Closes #(\d{1,18})\b", re.M | re.I)
_VERDICTS: dict[str, Literal["approve", "reject", "comment", "dismissed"]] = {
    "APPROVED": "approve",
    "CHANGES_REQUESTED": "reject",
    "COMMENTED": "comment",
    "DISMISSED": "dismissed",
}
_OBJECTIONS = {
    "dirty": "It conflicts with main.",
    "behind": "A branch rule wants it brought up to date. Submit it again.",
    "blocked": "A branch rule on GitHub is not met.",
    "unstable": "A check or a commit status is not green.",
    "unknown": "GitHub has not yet worked out whether it can be merged.",
}


class Changes(PullMerger):
    def open_changes(self) -> list[Change]:
        listed = {pull["number"]: pull for pull in self.client.each("/pulls", state="open")}
        return [self._change(listed[number]) for number in sorted(listed)]

    def latest_change(self, number: int) -> Change | None:
        listed = pulls.of_branch(self.client, branch_of(number), self.main, "all")
        own = [self._change(pull) for pull in listed]
        opened = [change for change in own if change.status == "open"]
        if not opened:
            opened = [one for one in self.open_changes() if one.item == number and not one.foreign]
        return max(opened or own, key=lambda change: change.number, default=None)

    def submit(self, item: Item, head: str, body: str, gates: dict[str, Any]) -> Change:
        """Push the commit and open its pull request. GitHub runs its own checks, not `gates`."""
        self.share(item.branch, head)
        pull = pulls.offer(self.client, item.branch, self.main, item.title, body)
        if HIGH_RISK in item.labels and HIGH_RISK not in labels_on(pull):
            pull["labels"] = self._label(pull["number"], HIGH_RISK)
        # A pull request shows a push only after a moment.
        return self._change(pull)._replace(head=head)

    def reviews(self, change: Change, *, line_comments: bool = True) -> list[Review]:
        path = f"/pulls/{change.number}"
        written = [
            review
            for review in self.client.each(f"{path}/reviews")
            # Comments on lines come inside a review that has no words of its own.
            if review["state"] in _VERDICTS and (review["state"] != "COMMENTED" or review["body"])
        ]
        if line_comments:
            written += self.client.each(f"{path}/comments")
        logins = set(map(people.login_of, written)) - {change.author}
        apps = people.named_apps(self.caller.config.delivery.review_apps, logins)
        trusted = people.writers(self.client, logins) | apps
        return sorted((_review(each, trusted) for each in written), key=lambda review: review.at)

    def is_conflicted(self, change: Change) -> bool | None:
        mergeable = pulls.with_merge_state(self.client, change.number)["mergeable"]
        return None if mergeable is None else not mergeable

    def mark_conflict(self, change: Change, conflicted: bool) -> None:
        if conflicted:
            self._label(change.number, CONFLICT)
            return
        try:
            self.client.write("DELETE", f"/issues/{change.number}/labels/{CONFLICT}")
        except Refused as refusal:
            if refusal.status != 404:
                raise

    def objection(self, change: Change) -> str | None:
        pull = pulls.with_merge_state(self.client, change.number)
        return _OBJECTIONS.get(pull["mergeable_state"])

    def merged_since(self, tag: str | None) -> list[Change]:
        closed = self.client.each("/pulls", state="closed", base=self.main)
        merged = [pull for pull in closed if pull["merged_at"]]
        if tag:
            compared = self.client.each(f"/compare/{tag}...{self.main}", "commits")
            gained = {commit["sha"] for commit in compared}
            merged = [pull for pull in merged if pull["merge_commit_sha"] in gained]
        merged.sort(key=lambda pull: (pull["merged_at"], pull["number"]))
        return [self._change(pull) for pull in merged]

    def _label(self, number: int, label: str) -> Any:
        return self.client.write("POST", f"/issues/{number}/labels", {"labels": [label]})

    def _change(self, pull: Json) -> Change:
        branch = pull["head"]["ref"]
        body = text_of(pull)
        item = number_on(branch)
        closes = _CLOSES.search(body)
        if closes and not item:
            item = int(closes[1])
        status = pull["state"]
        if pull["merged_at"]:
            status = "merged"
        closed_at = None
        if pull["closed_at"]:
            closed_at = clock.parse(pull["closed_at"])
        return Change(
            number=pull["number"],
            item=item,
            title=pull["title"],
            body=body,
            branch=branch,
            head=pull["head"]["sha"],
            status=status,
            url=pull["html_url"],
            author=people.login_of(pull),
            draft=pull.get("draft", False),
            foreign=pulls.is_from_fork(pull) or pull["base"]["ref"] != self.main,
            labels=tuple(sorted(labels_on(pull))),
            closed_at=closed_at,
        )


def _review(written: Json, trusted: set[str]) -> Review:
    """Return the `Review` for one of GitHub's reviews, or for a comment on a line."""
    author = people.login_of(written)
    text = text_of(written)
    if "path" in written:
        line = written.get("line") or written.get("original_line") or 1
        kind = "comment"
        verdict = _VERDICTS["COMMENTED"]
        commit = written["original_commit_id"]
        text = f"{written['path']}:{line}: {text}"
        written_at = written["created_at"]
    else:
        kind = "review"
        verdict = _VERDICTS[written["state"]]
        commit = written["commit_id"]
        written_at = written["submitted_at"]
    return Review(
        id=f"{kind}-{written['id']}",
        author=author,
        verdict=verdict,
        commit=commit,
        text=text,
        at=clock.parse(written_at),
        trusted=author in trusted,
        human=(written["user"] or {}).get("type") == "User",
    )

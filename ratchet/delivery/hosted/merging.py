"""Asking GitHub for a merge in a way that the repo's settings and main's branch rules allow."""

import re

from ratchet.delivery.backend import MergeDeclined, MergeDelayed, MergeRefused
from ratchet.delivery.hosted.updates import Updates
from ratchet.delivery.model import Change
from ratchet.github.client import Json, Refused

# In order of preference, each with the repo's setting for it.
_METHODS = {
    "merge": "allow_merge_commit",
    "squash": "allow_squash_merge",
    "rebase": "allow_rebase_merge",
}
_WRONG_METHOD = re.compile(r"are not allowed|merge commits|merge method", re.I)
_QUEUED = "It is in the merge queue."
_QUEUE_EVENTS = (
    "added_to_merge_queue",
    "removed_from_merge_queue",
    "committed",
    "head_ref_force_pushed",
)


class PullMerger(Updates):
    def is_behind(self, change: Change) -> bool:
        """Return whether a change needs an update. It never does if a merge queue checks it."""
        if not super().is_behind(change):
            return False
        return not {"merge_queue", "required_status_checks"} <= _types(self._rules())

    def _merge(self, change: Change) -> str:
        """Return the commit on main. A change that joins a merge queue is only delayed."""
        rules = self._rules()
        if "merge_queue" in _types(rules):
            return self._enqueue(change)
        reason = "its settings and its branch rules have no merge method in common"
        # Classic branch protection is not among the rules, so only a refusal tells of it.
        for method in _allowed_methods(self.client.get(""), rules):
            try:
                return self._merge_by(change, method)
            except Refused as refusal:
                if refusal.status != 405:
                    raise
                reason = refusal.reason
            if "merge queue" in reason:
                return self._enqueue(change)
            if not _WRONG_METHOD.search(reason):
                break
        # A 405 is about the repo's present state, so a later run tries this commit again.
        raise MergeDeclined(_not_merged(change, reason))

    def _merge_by(self, change: Change, method: str) -> str:
        path = f"/pulls/{change.number}"

        def merged() -> Json | None:
            pull = self.client.get(path)
            if pull["merged_at"] and pull["head"]["sha"] == change.head:
                return {"sha": pull["merge_commit_sha"]}
            return None

        asked = {"sha": change.head, "merge_method": method}
        try:
            return str(self.client.write_once("PUT", f"{path}/merge", asked, look=merged)["sha"])
        except Refused as refusal:
            if refusal.status in (405, 409, 422):
                done = merged()
                if done:
                    return str(done["sha"])
            if refusal.status in (409, 422):
                raise MergeRefused(_not_merged(change, refusal.reason)) from None
            raise

    def _enqueue(self, change: Change) -> str:
        timeline = self.client.each(f"/issues/{change.number}/timeline")
        events = [each["event"] for each in timeline if each.get("event") in _QUEUE_EVENTS]
        if events[-1:] == ["added_to_merge_queue"]:
            raise MergeDelayed(_QUEUED)
        if events[-1:] == ["removed_from_merge_queue"]:
            raise MergeDelayed(
                f"It was taken out of the merge queue. See why at {change.url}, "
                "then submit a fix or queue it again there."
            )
        asked = {"sha": change.head, "merge_action": "merge_queue"}
        reply = self.client.write("PUT", f"/pulls/{change.number}/merge-async", asked)
        if reply["status"] == "merged":
            return str(reply["details"]["sha"])
        raise MergeDelayed("GitHub was asked to put it in the merge queue.")

    def _rules(self) -> list[Json]:
        try:
            return list(self.client.each(f"/rules/branches/{self.main}"))
        except Refused as refusal:
            # A private repo on the free plan has no rulesets, nor has an old server.
            if refusal.status not in (403, 404):
                raise
            return []


def _types(rules: list[Json]) -> set[str]:
    return {rule["type"] for rule in rules}


def _allowed_methods(repo: Json, rules: list[Json]) -> list[str]:
    allowed = {method for method, setting in _METHODS.items() if repo.get(setting, True)}
    for rule in rules:
        allowed &= set(rule.get("parameters", {}).get("allowed_merge_methods", _METHODS))
    if "required_linear_history" in _types(rules):
        allowed.discard("merge")
    return [method for method in _METHODS if method in allowed]


def _not_merged(change: Change, reason: str) -> str:
    return f"GitHub would not merge #{change.number}: {reason}. See {change.url}."

"""What the stand-in knows, and what people do on it. Nothing here speaks HTTP."""

import itertools
import re
from collections import defaultdict

from tests.support.github import rules, shapes
from tests.support.github.bare import Bare

_CLOSING = re.compile(r"\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):? #(\d+)", re.I)


class Refusal(Exception):
    def __init__(self, status, message, *details):
        self.status, self.body = status, shapes.error(message, *details)


class Hub:
    """Issues and pull requests share their numbers, and a pull request is an issue too."""

    def __init__(self, path):
        self.bare = Bare(path)
        self.permissions = {"agent": "write", "maintainer": "admin"}
        self.settings = {}
        self.rules = []
        """What rulesets ask of main."""
        self.protection = []
        """What classic branch protection asks of main. Only an admin could read it."""
        self.merge_queue = []
        self.actions_may_open_pulls = False
        self.list_lags = False
        """While it does, new issues are left out of the list, though each can be read."""
        self.unlisted = set()
        self._mergeability_base = {}
        self.secrets = set()
        self.labels, self.issues, self.pulls, self.releases = {}, {}, {}, {}
        self.comments, self.events = defaultdict(list), defaultdict(list)
        self.reviews, self.line_comments = defaultdict(list), defaultdict(list)
        self.checks = defaultdict(list)
        self.statuses = defaultdict(dict)
        """Each commit's latest status of each context. They are no check runs."""
        self.job_logs = {}
        self.merge_states = {}
        """A pull request's `mergeable_state`, where a test has set one."""
        self.dispatches = []
        """Each workflow that was started by hand, with its branch."""
        self.ids = itertools.count(1000)

    def issue(self, number):
        if int(number) not in self.issues:
            raise Refusal(404, "Not Found")
        return self.issues[int(number)]

    def open_issue(self, title, body="", labels=(), by="maintainer"):
        if not title or len(title) > 256 or len(body) > 65536:
            raise Refusal(422, "Validation Failed", "the title or the body has a bad length")
        number = len(self.issues) + 1
        self.issues[number] = shapes.issue(number, by, title, body)
        if self.list_lags:
            self.unlisted.add(number)
        if self.permissions.get(by) in ("write", "admin") or by == "github-actions[bot]":
            self.set_labels(number, labels, by)
        return number

    def label_names(self, number):
        return [label["name"] for label in self.issue(number)["labels"]]

    def set_labels(self, number, names, by="maintainer"):
        """Names ignore case, and a new one makes its label."""
        labels = {n.lower(): self.labels.setdefault(n.lower(), shapes.label(n)) for n in names}
        before, after = self.issue(number)["labels"], list(labels.values())
        for kind, these, those in (("unlabeled", before, after), ("labeled", after, before)):
            for label in these:
                if label not in those:
                    self._event(number, by, kind, label={k: label[k] for k in ("name", "color")})
        self.issue(number)["labels"] = after
        return after

    def close(self, number, reason=None, by="maintainer"):
        if self.issue(number)["state"] == "open":
            if number in self.pulls:
                self.pull(number)
            self.issue(number).update(state="closed", closed_at=shapes.now())
            self._event(number, by, "closed", state_reason=reason)

    def reopen(self, number, by="maintainer"):
        if self.issue(number)["state"] == "closed":
            self.issue(number).update(state="open", closed_at=None)
            self._event(number, by, "reopened")

    def comment(self, number, body, by="maintainer"):
        if len(body) > 65536:
            raise Refusal(422, "Validation Failed", "Body is too long")
        made = shapes.comment(next(self.ids), by, body)
        self.comments[self.issue(number)["number"]].append(made)
        return made

    def open_pull(self, branch, title, body="", *, base="main", draft=False, by="agent", fork=None):
        """`fork` is the owner of one. Its branch is in the same bare repo."""
        head, onto = self.bare.tip(branch), self.bare.tip(base)
        sides = {"head": shapes.side(branch, head, fork or shapes.OWNER)}
        sides["base"] = shapes.side(base, onto)
        if not head or not onto:
            raise Refusal(422, "Validation Failed", "the head or the base is invalid")
        if self.find_pulls("open", sides["head"]["label"], base):
            raise Refusal(422, "Validation Failed", f"A pull request already exists for {branch}.")
        if self.bare.git("merge-base", "--is-ancestor", head, onto) is not None:
            raise Refusal(422, "Validation Failed", f"No commits between {base} and {branch}")
        if by == "github-actions[bot]" and not self.actions_may_open_pulls:
            raise Refusal(
                403, "GitHub Actions is not permitted to create or approve pull requests."
            )
        number = self.open_issue(title, body, by=by)
        self._mergeability_base[number] = onto
        self.issues[number]["pull_request"] = shapes.urls("diff html patch") | {"url": shapes.URL}
        self.pulls[number] = shapes.pull(number, draft) | sides
        return number

    def pull(self, number):
        """An open one follows its branch."""
        if number not in self.pulls:
            raise Refusal(404, "Not Found")
        issue, pull = self.issues[number], self.pulls[number]
        if issue["state"] == "open":
            pull["head"]["sha"] = self.bare.tip(pull["head"]["ref"]) or pull["head"]["sha"]
        return {key: value for key, value in issue.items() if key != "pull_request"} | pull

    def find_pulls(self, state, head=None, base=None):
        """Newest first."""
        return [
            self.pull(number)
            for number, pull in reversed(self.pulls.items())
            if state in ("all", self.issues[number]["state"])
            and head in (None, pull["head"]["label"])
            and base in (None, pull["base"]["ref"])
        ]

    def reported_merge_state(self, number):
        """After a push to the base, the first to ask only makes GitHub start working it out."""
        base = self.bare.tip(self.pull(number)["base"]["ref"])
        is_known = self._mergeability_base[number] == base
        self._mergeability_base[number] = base
        return self.merge_state(number) if is_known else "unknown"

    def merge_state(self, number):
        pull = self.pull(number)
        if number in self.merge_states or pull["state"] != "open":
            return self.merge_states.get(number, "unknown")
        if not self.bare.merged_tree(pull["base"]["ref"], pull["head"]["sha"]):
            return "dirty"
        if pull["draft"]:
            return "draft"
        return "clean" if self._is_green(pull["head"]["sha"]) else "unstable"

    def _is_green(self, sha):
        runs = {run["conclusion"] for run in self.checks[sha]}
        states = {status["state"] for status in self.statuses[sha].values()}
        return runs | states <= {"success", "skipped", "neutral"}

    def merge(self, number, sha=None, method="merge", by="maintainer"):
        pull = self.pull(number)
        head, base = pull["head"]["sha"], pull["base"]["ref"]
        if sha not in (None, head):
            raise Refusal(409, "Head branch was modified. Review and try the merge again.")
        violation = rules.violation(self.settings, self.rules + self.protection, method)
        if violation:
            raise Refusal(405, violation)
        if self.merge_state(number) not in ("clean", "unstable"):
            raise Refusal(405, "Pull Request is not mergeable")
        onto = self.bare.tip(base)
        parents = ["-p", onto, *(["-p", head] if method == "merge" else [])]
        tree, message = self.bare.merged_tree(onto, head), f"Merge pull request #{number}"
        made = self.bare.git("commit-tree", tree, *parents, "-m", message)
        if not self.bare.move(f"refs/heads/{base}", made, onto):
            raise Refusal(405, "Base branch was modified. Review and try the merge again.")
        self.close(number, by=by)
        self.pulls[number].update(merged_at=shapes.now(), merge_commit_sha=made)
        for closed in map(int, _CLOSING.findall(pull["body"] or "")):
            if base == "main" and closed in self.issues:
                self.close(closed, by=by)
        return made

    def enqueue(self, number, by="maintainer"):
        self.merge_queue.append(number)
        self._event(number, by, "added_to_merge_queue")

    def dequeue(self, number):
        """As when a check of the merge group fails."""
        self.merge_queue.remove(number)
        self._event(number, "github-merge-queue[bot]", "removed_from_merge_queue")

    def update_branch(self, number, expected=None):
        pull = self.pull(number)
        head, onto = pull["head"]["sha"], self.bare.tip(pull["base"]["ref"])
        if expected not in (None, head):
            raise Refusal(422, "Validation Failed", "expected head sha didn't match the head ref")
        if self.bare.git("merge-base", "--is-ancestor", onto, head) is not None:
            raise Refusal(422, "Validation Failed", "There are no new commits on the base branch")
        tree = self.bare.merged_tree(head, onto)
        if not tree:
            raise Refusal(422, "Validation Failed", "merge conflict between base and head")
        made = self.bare.git("commit-tree", tree, "-p", head, "-p", onto, "-m", "Merge the base")
        self.bare.move(f"refs/heads/{pull['head']['ref']}", made, head)

    def review(self, number, state, body="", by="maintainer"):
        """`state` is APPROVED, CHANGES_REQUESTED, COMMENTED, DISMISSED or PENDING."""
        head = self.pull(number)["head"]["sha"]
        self.reviews[number].append(shapes.review(next(self.ids), by, state, body, head))

    def comment_on_line(self, number, body, path, line, by="maintainer"):
        self.review(number, "COMMENTED", by=by)
        head = self.pull(number)["head"]["sha"]
        self.line_comments[number].append(
            shapes.line_comment(next(self.ids), by, body, head, path, line)
        )

    def check(self, number, conclusion="success", name="gates", summary=None):
        """A run on a pull request's head. With no conclusion it is still going."""
        head = self.pull(number)["head"]["sha"]
        self.check_commit(head, conclusion, name, summary)

    def check_commit(self, sha, conclusion="success", name="gates", summary=None):
        run = shapes.check_run(next(self.ids), sha, name, conclusion)
        run["output"]["summary"] = summary
        self.checks[sha].append(run)

    def fail_job(self, number, log, name="gates"):
        """A red job of GitHub Actions. Its check run has no words, and only its log says why."""
        self.check(number, "failure", name)
        run = self.checks[self.pull(number)["head"]["sha"]][-1]
        run["app"] = shapes.app("github-actions")
        self.job_logs[run["id"]] = "".join(
            f"2026-01-01T00:00:00.0000000Z {line}\n" for line in log.splitlines()
        )

    def set_status(self, number, state, context="ci/build", description=None):
        """A commit status on a pull request's head: error, failure, pending or success."""
        head = self.pull(number)["head"]["sha"]
        self.statuses[head][context] = shapes.status(next(self.ids), context, state, description)

    def _event(self, number, by, kind, **more):
        self.events[int(number)].append(shapes.event(next(self.ids), by, kind, **more))

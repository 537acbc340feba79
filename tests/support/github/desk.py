"""A clone of the stand-in's repo, and the people around it."""

from tests.support.delivery import GATES, Desk
from tests.support.repo import DEFAULT_FILES, Repo

_LOGINS = {"bot": "reviewer[bot]"}


class GitHubDesk(Desk):
    """`hub` is the stand-in. Commands act as `agent`, who has write access."""

    name = "github"

    def __init__(self, repo, hub):
        super().__init__(repo)
        self.hub = hub

    @classmethod
    def publish(cls, repo, hub):
        """Put a repo on the stand-in, with its queue there."""
        config = DEFAULT_FILES["ratchet.toml"] + '\n[delivery]\nbackend = "github"\n'
        config += 'review_apps = ["reviewer"]\n'
        repo.commit({"GATES.md": GATES, "ratchet.toml": config})
        repo.git("remote", "add", "origin", str(hub.bare.path))
        repo.git("push", "-q", "-u", "origin", "main")
        return cls(repo, hub)

    def clone(self, name="other"):
        """The desk of another machine."""
        path = self.repo.path.parent / name
        self.repo.git("clone", "-q", str(self.hub.bare.path), str(path))
        return GitHubDesk(Repo(path), self.hub)

    def push(self, files):
        """Put files on main, here and on GitHub."""
        self.repo.git("pull", "-q", "--no-rebase", "--no-edit", "origin", "main")
        self.repo.commit(files)
        self.repo.git("push", "-q", "origin", "main")

    def on_main(self, name):
        """A file's text on GitHub's main, stripped; empty if it is not there."""
        return self.hub.bare.git("show", f"main:{name}") or ""

    def pull_of(self, number):
        """The number of an item's newest pull request."""
        with self.hub.lock:
            return self.hub.find_pulls("all", f"acme:agent/issue-{number}")[0]["number"]

    def tick(self, number):
        """GitHub asks for no ticks."""

    def approve(self, number, by="maintainer"):
        """`by` is `maintainer`, `bot` (an app that the config names) or `outsider`."""
        self._review(number, "APPROVED", "Good.", by)

    def reject(self, number, text="Handle the empty file.", by="maintainer"):
        self._review(number, "CHANGES_REQUESTED", text, by)

    def pass_checks(self, number):
        with self.hub.lock:
            self.hub.check(self.pull_of(number))

    def _review(self, number, state, text, by):
        with self.hub.lock:
            self.hub.review(self.pull_of(number), state, text, _LOGINS.get(by, by))

"""Keeping a pull request up to date with main, so that its checks see what would be merged."""

from ratchet.delivery.backend import MergeDelayed, refusal_of
from ratchet.delivery.hosted.branches import Branches
from ratchet.delivery.model import Change
from ratchet.github.client import Refused, is_workflow_token
from ratchet.vcs import branches, git

_GATES_WORKFLOW = "pr-gates.yml"


class Updates(Branches):
    def is_behind(self, change: Change) -> bool:
        """Return whether a change lacks the present main, and could be checked again with it."""
        compared = self.client.get(f"/compare/{self.main}...{change.head}", per_page=1)
        return bool(compared["behind_by"]) and self._can_check_again()

    def _can_check_again(self) -> bool:
        """Return whether an updated branch would get checks, and so would ever be merged.

        A workflow's own token must start them, and an older ratchet's `pr-gates` cannot be started.
        """
        if not is_workflow_token(self.client):
            return True
        workflow = self._gates_workflow()
        return workflow is None or "workflow_dispatch" in workflow

    def _gates_workflow(self) -> str | None:
        """Return the text of `pr-gates` on main, if it is installed."""
        blob = f"{self._main_tip()}:.github/workflows/{_GATES_WORKFLOW}"
        read = git.run(self.caller.repo, "cat-file", "blob", blob)
        return read.text if read.ok else None

    def update_branch(self, change: Change) -> None:
        path = f"/pulls/{change.number}/update-branch"
        try:
            self.client.write("PUT", path, {"expected_head_sha": change.head})
        except Refused as refusal:
            if refusal.status != 422:  # That is a conflict, or a head that has just moved.
                raise
            raise MergeDelayed(
                f"It is behind {self.main}, and GitHub would not update it: {refusal.reason}."
            ) from None

    def earlier_heads(self, change: Change) -> list[str]:
        repo = self.caller.repo
        main = self._main_tip()
        self.fetch(change.branch)
        heads = []
        previous = _before_update(repo, change.head, main)
        while previous:
            heads.append(previous)
            previous = _before_update(repo, previous, main)
        return heads

    def start_checks(self, change: Change) -> None:
        """Start `pr-gates`. An update made with a workflow's own token starts no workflow."""
        if self._gates_workflow() is None:
            return
        path = f"/actions/workflows/{_GATES_WORKFLOW}/dispatches"
        try:
            self.client.write("POST", path, {"ref": change.branch})
        except Refused as refusal:
            raise MergeDelayed(
                f"Its updated branch has no checks, and GitHub would not start them: "
                f"{refusal.reason}. Run `ratchet deliver update`, or set the secret FACTORY_PAT."
            ) from None

    def _main_tip(self) -> str:
        tip = self.fetch(self.main)
        assert tip, "An open pull request has a base."
        return tip

    def _require_current(self, change: Change) -> None:
        """Refuse to merge onto a main that the change's checks did not see."""
        # Its own merge puts main ahead too, and asking for that again is harmless.
        if self.is_behind(change) and not self.client.get(f"/pulls/{change.number}")["merged_at"]:
            raise MergeDelayed(f"{self.main} has just moved. The next merge updates the branch.")

    def _check_here(self, change: Change) -> None:
        """Run the checks on this machine. The head holds main, so it is the merged tree."""
        from ratchet.board.landing.checking import MergeChecker  # Readers of the queue need none.
        from ratchet.board.landing.results import quiet

        tip = self._main_tip()
        self.fetch(change.branch)
        red = MergeChecker(self.caller, None, self.main, tip, quiet).check_merge(change.head)
        if red:
            raise refusal_of(red)


def _before_update(repo: str, commit: str, main: str) -> str | None:
    """Return a commit's first parent, if the commit only merges main into it."""
    parents = git.run(repo, "rev-parse", f"{commit}^@")
    if not parents.ok or len(parents.text.split()) != 2:
        return None
    own, brought_in = parents.text.split()
    if not git.is_ancestor(repo, brought_in, main):
        return None
    # A merge commit can carry any edit, so its files must be just those of a clean merge.
    if branches.merged_tree(repo, own, brought_in) != git.resolve(repo, f"{commit}^{{tree}}"):
        return None
    return own

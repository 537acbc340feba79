"""Opening a workspace, and the tools that read its evidence."""

from typing import Annotated, Any

from msgspec import Meta

from ratchet.evidence import cold_start, qa, scores
from ratchet.evidence import ledger as ledgers
from ratchet.mcp import operations, resources, roots
from ratchet.mcp.request import Request
from ratchet.mcp.tool import Result, Tool, WorkspaceTool


class WorkspaceOpen(Tool):
    """Call this first. Opens a git repo, and returns the handle that the other tools take, the
    revisions that writes must name, and links to its state, ledger and receipt."""

    name = "workspace.open"
    path: Annotated[str, Meta(description="The absolute path of a folder in the repo.")]

    def run(self, request: Request) -> Result:
        checkout = roots.checkout_at(self.path, request.roots)
        caller = request.caller_in(checkout)
        if not ledgers.proposing_role():
            with ledgers.writing(caller) as ledger:
                qa.create(ledger)
        with ledgers.reading(caller) as ledger:
            revisions = operations.revisions(ledger)
        handle = request.handles.issue(checkout)
        identities = {"repositoryId": checkout.main, "worktreeId": checkout.root}
        links = resources.links(handle)
        return {"workspaceHandle": handle, **identities, **revisions, "resources": links}


class WorkspaceScan(WorkspaceTool):
    """The cold-start scan: finds what would mislead someone who picks this work up."""

    name = "workspace.scan"
    only_reads = True

    def run(self, request: Request) -> Result:
        with ledgers.reading(request.caller(self.workspace_handle)) as ledger:
            return cold_start.scan(ledger)


class ScoreConfidence(WorkspaceTool):
    """Score the artifact, the session and the QA ledger, and say what blocks closure."""

    name = "score.confidence"
    only_reads = True

    def run(self, request: Request) -> Result:
        with ledgers.reading(request.caller(self.workspace_handle)) as ledger:
            return scores.confidence(ledger) | operations.revisions(ledger)


class ScoreFriction(Tool):
    """Rank obstacles by leverage x certainty x speed x risk. Needs no workspace."""

    name = "score.friction"
    only_reads = True
    obstacles: Annotated[
        list[dict[str, Any]],
        Meta(description="Each has name, note, and leverage, certainty, speed, risk from 1 to 10."),
    ]

    def run(self, request: Request) -> Result:
        return scores.friction(self.obstacles)


TOOLS: tuple[type[Tool], ...] = (WorkspaceOpen, WorkspaceScan, ScoreConfidence, ScoreFriction)

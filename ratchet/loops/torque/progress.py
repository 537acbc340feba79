"""Where a run stands, read from its events. `status` loads this, so it imports little."""

from ratchet.files.text import count

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ratchet.loops.runs import Record, Run
    from ratchet.store.catalogue.loops import ScanSummary


def overview(run: "Run") -> "Record":
    """Return where a run stands. This is also the content of `.ratchet-state.json`."""
    settings = run.settings
    kept = run.kept
    score = kept[-1]["score_after"] if kept else settings["score"]
    return run.overview() | {
        "path": settings["path"],
        "dry_run": settings["dry_run"],
        "tightened": any(note["kind"] == "tightened" for note in run.notes),
        "branch": branch_of(run),
        "clicks": settings["clicks"],
        "score_before": settings["score"],
        "score": score,
    }


def latest_scan(run: "Run") -> "ScanSummary":
    """Return the scan after the last kept click, or else the one from before the first click."""
    if run.kept:
        return run.kept[-1]["scan"]
    return run.settings["scan"]


def makes_commits(run: "Run") -> bool:
    """Return whether the run's clicks go onto a branch, and not into a patch or nowhere."""
    return run.settings["destination"] in ("branch", "checkout")


def branch_of(run: "Run") -> str | None:
    """Return the branch that the clicks are on. A run makes its own at the first kept click."""
    if run.settings["destination"] == "branch" and not run.kept:
        return None
    return run.settings["branch"]


def totals(figures: "Record") -> str:
    """Return one line of counts and scores, from a run's `overview`."""
    landed = "would land" if figures["dry_run"] else "landed"
    parts = [
        f"{figures['done']} of {count(figures['clicks'], 'click')}",
        f"{figures['landed']} {landed}",
        f"{figures['rolled_back']} rolled back",
        f"score {figures['score_before']:g} → {figures['score']:g}",
    ]
    return " · ".join(parts)

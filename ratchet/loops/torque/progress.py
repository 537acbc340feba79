"""Where a run stands, read from its events. `status` loads this, so it imports little."""

from ratchet.files.text import count

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ratchet.loops.runs import Record, Run


def of(run: "Run") -> "Record":
    """Also the content of `.ratchet-state.json`."""
    settings, kept = run.settings, run.kept
    return run.overview() | {
        "path": settings["path"],
        "dry_run": settings["dry_run"],
        "tightened": any(note["kind"] == "tightened" for note in run.notes),
        "branch": branch_of(run),
        "clicks": settings["clicks"],
        "score_before": settings["score"],
        "score": kept[-1]["score_after"] if kept else settings["score"],
    }


def branch_of(run: "Run") -> str | None:
    """Return the branch that the clicks are on. A run makes its own at the first kept click."""
    if run.settings["destination"] == "branch" and not run.kept:
        return None
    return run.settings["branch"]


def totals(stand: "Record") -> str:
    landed = "would land" if stand["dry_run"] else "landed"
    return (
        f"{stand['done']} of {count(stand['clicks'], 'click')} · {stand['landed']} {landed} · "
        f"{stand['rolled_back']} rolled back · score {stand['score_before']:g} → {stand['score']:g}"
    )

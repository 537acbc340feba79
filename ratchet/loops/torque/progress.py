"""Where a run stands, read from its events. `status` loads this, so it imports little."""

from ratchet.board import host_process
from ratchet.text import count

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ratchet.loops.runs import Record, Run


def of(run: "Run") -> "Record":
    """Also the content of `.ratchet-state.json`."""
    settings, kept = run.settings, run.kept
    is_dead = not run.stop_reason and host_process.is_gone(settings["process"])
    return {
        "run": run.id,
        "target": run.name,
        "path": settings["path"],
        "state": run.stop_reason or ("crashed" if is_dead else "running"),
        "dry_run": settings["dry_run"],
        "tightened": any(note["kind"] == "tightened" for note in run.notes),
        "branch": settings["branch"],
        "clicks": settings["clicks"],
        "done": len(run.rounds),
        "landed": len(kept),
        "rolled_back": len(run.rounds) - len(kept),
        "score_before": settings["score"],
        "score": kept[-1]["score_after"] if kept else settings["score"],
        "cost": run.cost,
        "started_at": run.started_at,
        "ended_at": run.ended_at,
    }


def totals(stand: "Record") -> str:
    landed = "would land" if stand["dry_run"] else "landed"
    return (
        f"{stand['done']} of {count(stand['clicks'], 'click')} · {stand['landed']} {landed} · "
        f"{stand['rolled_back']} rolled back · score {stand['score_before']:g} → {stand['score']:g}"
    )

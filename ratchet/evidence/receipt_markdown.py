"""The receipt as at most 60 lines of Markdown. Users' text never starts a line of its own."""

from collections.abc import Callable, Iterator
from typing import Any

from ratchet.board.reminders import excerpt
from ratchet.evidence import git_state
from ratchet.evidence.ledger import Record
from ratchet.evidence.receipt import SECTIONS
from ratchet.files.text import count, one_line

# A label and what it says. A row that says nothing is left out.
Rows = Iterator[tuple[str, str | None]]

_LINE_WIDTH = 260
_LIST_WIDTH = 150
_SEVERITIES = ("critical", "high", "medium", "low", "info")


def render(receipt: Record) -> str:
    parts = []
    for name in SECTIONS:
        rows = [(label, said) for label, said in _ROWS[name](receipt[name]) if said]
        lines = [bullet(label, said, _LINE_WIDTH) for label, said in rows]
        parts.append("\n".join([f"## {name.upper()}", *(lines or [f"- {_EMPTY[name]}"])]))
    return "\n\n".join(parts)


def bullet(label: str, said: str, width: int | None = None) -> str:
    """Return one list item. HTML tags are escaped, because they could add or hide a heading."""
    line, *rest = one_line(f"- {label}: {said}", width).split("<")
    for piece in rest:
        is_tag = piece[:1].isalpha() or piece[:1] in ("/", "!", "?")
        bracket = "&lt;" if is_tag else "<"
        line += bracket + piece
    return line


def layer_summary(layer: Record | None) -> str:
    if layer is None:
        return "no live artifact"
    facts = [f"{layer['score']} {layer['band']}"]
    if "id" in layer:
        facts.append(layer["id"])
    if layer.get("loopClear"):
        facts.append("loop clear")
    elif "loopClear" in layer:
        facts.append("loop not clear")
    return ", ".join(facts)


def closure_summary(workflow: Record) -> str:
    if workflow["closed"]:
        return f"closed, on {workflow['artifact']}"
    reasons = "; ".join(excerpt(blocker["message"], 100) for blocker in workflow["blockers"][:2])
    if not reasons:
        return f"not closed: {workflow['artifact']} is ready to close"
    return f"not closed: {reasons}"


def _listed(few: Record, describe: Callable[[Any], str] = str, width: int = _LIST_WIDTH) -> str:
    """List as many items as fit the width, and say how many are left."""
    items: list[str] = []
    for item in few["shown"]:
        said = excerpt(describe(item), width)
        if items and len("; ".join([*items, said])) > width:
            break
        items.append(said)
    left = few["total"] - len(items)
    if left:
        return "; ".join(items) + f"; and {left:,} more"
    return "; ".join(items)


def _target(target: Record) -> Rows:
    yield "objective", excerpt(target["objective"], 240)
    yield "bottleneck", excerpt(target["bottleneck"], 140)
    evolve = target["evolve"]
    if evolve:
        said = excerpt(evolve["target"], 80)
        if evolve["goal"]:
            said += f", goal: {excerpt(evolve['goal'], 100)}"
        yield "evolving", said


def _delta(delta: Record) -> Rows:
    compiled_at = delta["lastCompileAt"]
    since = "the checkpoint" if compiled_at else "HEAD"
    yield f"touched since {since}", _listed(delta["touched"])
    last = delta["lastArtifact"]
    if last:
        standing = excerpt(f"rev {last['rev']}, {last['status']}, {last['kind']}", 60)
        yield "last artifact", f"{last['id']} {excerpt(last['title'], 80)} ({standing})"
    if delta["uncompiled"]:
        yield "uncompiled work", "yes"
    elif compiled_at:
        yield "uncompiled work", f"none, compiled {compiled_at}"


def _proof(proof: Record) -> Rows:
    totals = []
    if proof["landedTasks"]:
        totals.append(f"{count(proof['landedTasks'], 'task')} landed")
    if proof["keptByLoops"]:
        totals.append(f"{count(proof['keptByLoops'], 'change')} kept by loops")
    yield "so far", ", ".join(totals)
    keep = proof["keep"]
    if keep:
        yield from _keep(keep)
    seam = proof["seam"]
    if seam:
        yield "seam", _seam(seam)
    elif keep:
        yield "seam", "not stated"
    yield "defects cleared", _listed(proof["defectsCleared"], "{0[id]} ({0[proof]})".format)


def _keep(keep: Record) -> Rows:
    said = f"{keep['id']} on {excerpt(keep['target'], 80)}"
    if keep["chosenMutation"]:
        said += f": {excerpt(keep['chosenMutation'], 100)}"
    yield "KEEP", said
    yield "executed", _listed(keep["runs"], lambda run: f"{run['id']} `{run['command']}`")
    yield "asserted", _listed(keep["manualChecks"])

    content = f"sha256 {keep['hash'][:12]}"
    if keep["artifactId"]:
        content = f"{keep['artifactId']} rev {keep['rev']}, {content}"
    standing = "STALE: it has changed since" if keep["stale"] else "the present content"
    if keep["undoneBy"]:
        standing += f"; UNDONE by {keep['undoneBy']}"
    if keep["dependsOnTarget"] is False:
        standing += "; no run depends on it"
    yield "bound to", f"{content} ({standing})"


def _seam(seam: Record) -> str:
    tested = excerpt(seam["testedSeam"], 50) or "(not stated)"
    shipped = excerpt(seam["shipSeam"], 50) or "(not stated)"
    facts = [seam["seamMatch"] or "match not stated"]
    if seam["independentFromBuilderMethod"] is False:
        facts.append("not independent")
    if seam["waivedBy"]:
        facts.append(f"waived by {excerpt(seam['waivedBy'], 40)}")
    said = f"tested {tested} → ships {shipped} ({', '.join(facts)})"
    if not seam["justifiesShipping"]:
        said += ". Cannot justify ship decision"
    return said


def _verdict(verdict: Record) -> Rows:
    last = verdict["last"]
    if last:
        yield "last", f"{last['verdict']} on {excerpt(last['target'], 80)}"
    else:
        yield "last", "none yet"
    for name, layer in verdict["layers"].items():
        yield name, layer_summary(layer)
    yield "scores cannot see", verdict["cannotSee"]


def _risk(risk: Record) -> Rows:
    yield "edited after close", _listed(risk["editedAfterClose"], "{0[id]} {0[path]}".format)
    yield "remaining", _listed(risk["remaining"])
    yield "holes", _listed(risk["holes"], _holes)
    defects = risk["defects"]
    for defect in defects["shown"]:
        yield defect["severity"], f"{defect['id']} {excerpt(defect['summary'], 100)}"
    left = defects["total"] - len(defects["shown"])
    if left:
        yield "critical or high", f"{left:,} more, in `ratchet defect list`"


def _holes(artifact: Record) -> str:
    waived = " (waived)" if artifact["status"] == "closed" else ""
    return f"{artifact['id']}{waived}: {_listed(artifact['holes'], width=90)}"


def _authority(authority: Record) -> Rows:
    yield "work is", authority["level"]
    for kind, waivers in authority["waivers"].items():
        yield f"{kind} waivers", _listed(waivers, lambda each: f"{each['id']} {_signed(each)}")
    yield "retracted", _listed(authority["retractions"], _retraction)
    if authority["reset"]:
        yield "reset", _signed(authority["reset"])
    yield "gates", ", ".join(authority["gates"])


def _signed(act: Record) -> str:
    return f"by {excerpt(act['owner'], 30)} ({excerpt(act['reason'], 70)})"


def _retraction(artifact: Record) -> str:
    name = artifact["id"]
    if artifact["supersededBy"]:
        name += f" → {artifact['supersededBy']}"
    return f"{name} ({excerpt(artifact['reason'], 70)})"


def _state(state: Record) -> Rows:
    yield "phase", f"{state['phase']} (rev {state['rev']}, gen {state['gen']})"
    found = state["openDefects"]
    yield "open defects", ", ".join(f"{found[s]:,} {s}" for s in _SEVERITIES if s in found)
    yield "untested", _listed(state["untestedAssumptions"], "{0[id]} {0[text]}".format)
    yield "open loops", _listed(state["openLoops"], _loop)
    yield "fog", _listed(state["fog"])
    yield "live probes", _listed(state["probes"])
    yield "git", "; ".join([git_state.headline(state["git"]), *git_state.comparisons(state["git"])])
    yield "cold start", ", ".join(f"{n} {status}" for status, n in state["coldStart"].items())


def _loop(loop: Record) -> str:
    if loop["status"] == "parked":
        return f"{loop['id']} (parked) {loop['text']}"
    return f"{loop['id']} {loop['text']}"


def _next(steps: Record) -> Rows:
    yield "workflow", closure_summary(steps["workflow"])
    for name in ("action", "command", "edge"):
        yield name, excerpt(steps[name], 160)
    yield "do now", steps["step"]


_ROWS: dict[str, Callable[[Record], Rows]] = {
    "target": _target,
    "delta": _delta,
    "proof": _proof,
    "verdict": _verdict,
    "risk": _risk,
    "authority": _authority,
    "state": _state,
    "next": _next,
}
# The other sections always have something to say.
_EMPTY = {
    "target": "no objective is locked",
    "delta": "nothing has changed",
    "proof": "nothing has been kept",
    "risk": "none recorded",
}

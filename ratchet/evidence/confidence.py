"""Three independent confidence scores. Each starts at 100 and loses points for what is wrong."""

from ratchet.evidence import closure, queries
from ratchet.evidence.ledger import OPEN_DEFECT, UNCLOSED_LOOP, Ledger, Record
from ratchet.files.text import count

Cost = tuple[int, str]

_BANDS = (
    (85, "ship-ready"),
    (65, "converging"),
    (40, "contested"),
    (20, "fragile"),
    (0, "blocked"),
)
_ATTACHED_DEFECT = {"critical": 25, "high": 15, "medium": 8, "low": 3, "info": 3}
_SESSION_DEFECT = {"critical": 40, "high": 20, "medium": 8, "low": 2, "info": 0}


def confidence(ledger: Ledger) -> Record:
    """Score the newest artifact, the session and the QA ledger.

    A verdict with an unknown ruling, which only an import can bring, is counted as malformed.
    """
    severities = queries.tally(ledger, "defects", OPEN_DEFECT, "severity")
    counted = ledger.count("verdicts", queries.RULINGS)
    return {
        "layers": {
            "artifact": _artifact(ledger),
            "session": _session(ledger, severities),
            "ledger": _ledger_health(ledger, sum(severities.values())),
        },
        "closure": closure.workflow(ledger),
        "stateRev": ledger.rev,
        "verdicts": {"counted": counted, "malformed": ledger.count("verdicts") - counted},
        "cannotSee": "Anything that nobody recorded. A high score is no proof of correctness.",
    }


def band(score: int) -> str:
    return next(name for least, name in _BANDS if score >= least)


def _artifact(ledger: Ledger) -> Record | None:
    artifact = ledger.newest("artifacts", status=queries.LIVE)
    if artifact is None:
        return None
    attached = [d["severity"] for d in ledger.find("defects", OPEN_DEFECT, artifact=artifact["id"])]
    costs = [
        _each(15, len(artifact["holes"]), "hole"),
        *_defect_costs(_ATTACHED_DEFECT, {name: attached.count(name) for name in _ATTACHED_DEFECT}),
        *_verdict_costs(closure.current_verdict(ledger, artifact)),
    ]
    blind = "Other artifacts, and faults that no run or attack has looked for."
    return _layer(costs, blind) | {"id": artifact["id"]}


def _verdict_costs(verdict: Record | None) -> list[Cost]:
    if verdict is None or verdict["verdict"] not in queries.RULINGS:
        return [(10, "no verdict on the present content")]
    if verdict["verdict"] == "ASK":
        return [(15, "the verdict is ASK")]
    if verdict["verdict"] != "KEEP":
        return [(30, f"the verdict is {verdict['verdict']}")]
    costs = []
    seam = verdict["seam"]
    is_accepted = queries.is_exact_seam(seam) or queries.is_waived_seam(seam)
    if verdict["mode"] == "code" and not is_accepted:
        costs.append((20, "kept on an inexact seam"))
    if verdict.get("dependsOnTarget") is False:
        costs.append((20, "no cited run depends on the file"))
    if seam and seam["independentFromBuilderMethod"] is False:
        costs.append((10, "checked only by the builder's own method"))
    return costs


def _session(ledger: Ledger, severities: dict[str, int]) -> Record:
    state = ledger.state()
    untested = ledger.count("assumptions", ["untested"])
    holed = ledger.count("artifacts", holes=queries.NOT_EMPTY, status=queries.LIVE)
    has_next = bool(state["nextAction"].strip())
    costs = [
        *_defect_costs(_SESSION_DEFECT, severities),
        _each(10, untested, "untested assumption"),
        (6 * holed, f"{count(holed, 'artifact')} with holes"),
        _each(3, ledger.count("openLoops", UNCLOSED_LOOP), "unclosed loop"),
    ]
    if not has_next:
        costs.append((10, "no next action"))
    if not state["objective"].strip():
        costs.append((15, "no objective"))
    is_clear = has_next and not untested and severities.keys().isdisjoint(queries.GRAVE)
    blind = "Whether the work is any good. It counts only the loose ends on record."
    return _layer(costs, blind) | {"loopClear": is_clear}


def _ledger_health(ledger: Ledger, open_defects: int) -> Record:
    costs = [
        _each(10, open_defects, "open defect"),
        _each(8, ledger.count("tests", ["fail"]), "failing test"),
    ]
    return _layer(costs, "Features and tests that are not listed, or whose status is out of date.")


def _defect_costs(prices: dict[str, int], severities: dict[str, int]) -> list[Cost]:
    return [
        _each(price, severities.get(name, 0), f"open {name} defect")
        for name, price in prices.items()
    ]


def _each(price: int, number: int, noun: str) -> Cost:
    return price * number, count(number, noun)


def _layer(costs: list[Cost], blind: str) -> Record:
    score = max(0, 100 - sum(points for points, _ in costs))
    listed = [{"points": points, "reason": reason} for points, reason in costs if points]
    return {"score": score, "band": band(score), "costs": listed, "cannotSee": blind}

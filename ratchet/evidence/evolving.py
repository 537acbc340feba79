"""The steps of evolving one file: take a baseline, suggest what to improve, and rank changes."""

import os

from ratchet import fast_startup
from ratchet.board.caller import Caller
from ratchet.errors import RatchetError
from ratchet.evidence import inputs, queries, targets
from ratchet.evidence import ledger as ledgers
from ratchet.evidence.ledger import Record
from ratchet.files import user_files
from ratchet.vcs import git

LOG_FILE = ".ratchet/evolve-log.jsonl"

SUGGESTED_PRESSURES = {
    "code": ["correctness", "testability", "robustness", "maintainability", "security"],
    "prompt": ["specificity", "testability", "robustness", "clarity"],
    "docs": ["clarity", "specificity", "user-friction", "brevity"],
    "workflow": ["correctness", "robustness", "maintainability"],
}
# What to ask of a change that no command can test. An answer counts; the question does not.
MANUAL_CHECKS = {
    "code": [
        "Which command fails without this change and passes with it? Code is kept only on a run.",
    ],
    "prompt": [
        "On one real input, what did the model do before the change, and what does it do now?",
        "Which instruction could be read two ways, or now contradicts another?",
        "What happens on an input that the prompt does not expect?",
    ],
    "docs": [
        "Which command or example did you follow as written, and what came of it?",
        "Which claim did you check against the product?",
        "What can a newcomer now do that they could not before?",
    ],
    "workflow": [
        "Which tool parsed or validated the file, and what did it say?",
        "Tracing one run from trigger to end, what differs now?",
        "What happens when a step fails, or runs twice?",
    ],
}


class Mutation(inputs.Input):
    impact: float
    evidence: float
    reversibility: float
    goal_fit: float
    risk: float
    complexity: float
    name: str = ""
    note: str = ""


def snapshot(caller: Caller, name: str, *, goal: str, mode: str, start: str) -> Record:
    """Return the state of a target before a change. Nothing is recorded."""
    with ledgers.reading(caller) as ledger:
        target = targets.resolve(ledger, name, None, start)
    target.require_content()
    root = caller.checkout.root
    path = os.path.join(root, target.name)
    size = os.path.getsize(path) if os.path.isfile(path) else 0
    return {
        "target": target.name,
        "goal": goal,
        "mode": target.mode(mode),
        **target.binding(),
        "size": size,
        "git": {
            "branch": caller.checkout.branch(),
            "head": git.resolve(root, "HEAD"),
            "state": git.file_state(root, target.name),
        },
    }


def pressures(mode: str) -> Record:
    return {
        "mode": mode,
        "suggested": SUGGESTED_PRESSURES[mode],
        "also": [p for p in inputs.PRESSURES if p not in (*SUGGESTED_PRESSURES[mode], "novelty")],
        "discouraged": ["novelty"],
    }


def rank_mutations(candidates: object) -> Record:
    """Rank possible changes. Each factor is clamped to 1 to 5, and the earlier one wins a tie."""
    if not isinstance(candidates, list):
        candidates = [candidates]
    given = inputs.read(candidates, list[Mutation], "list of mutations")
    if not given:
        raise RatchetError("There is no mutation to rank. Give at least one.")
    ranking: list[Record] = []
    for number, mutation in enumerate(given, 1):
        row = {
            key: inputs.clamp(value, 1, 5)
            for key, value in mutation.fields().items()
            if isinstance(value, float)
        }
        gain = row["impact"] * row["evidence"] * row["reversibility"] * row["goalFit"]
        score = round(gain - row["risk"] - row["complexity"], 2)
        ranking.append({"name": mutation.name or f"mutation {number}", "score": score, **row})
    ranking.sort(key=lambda row: -row["score"])
    blind = "The factors are your own estimates. Only a run shows whether the change works."
    return {"ranking": ranking, "winner": ranking[0], "cannotSee": blind}


def status(ledger: ledgers.Ledger) -> Record:
    counts = {verdict: ledger.count("verdicts", [verdict]) for verdict in queries.RULINGS}
    return {"total": sum(counts.values()), "counts": counts, "last": ledger.newest("verdicts")}


def next_edge(ledger: ledgers.Ledger) -> str | None:
    for verdict in reversed(ledger.find("verdicts")):
        if verdict["nextEdge"]:
            return str(verdict["nextEdge"])
    return None


def export_verdict(caller: Caller, verdict: Record) -> None:
    """Append a verdict to the file that other tools read. Ratchet never reads it back."""
    path = user_files.inside(caller.repo, LOG_FILE)
    path.parent.mkdir(exist_ok=True)
    git.exclude(caller.checkout.common_dir, "/.ratchet/")
    with path.open("ab") as file:
        file.write(fast_startup.dumps(verdict).encode() + b"\n")

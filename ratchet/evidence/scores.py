"""The scores. Friction and aperture are pure: they only do arithmetic on a caller's estimates."""

from typing import Literal

from ratchet.errors import RatchetError
from ratchet.evidence import inputs
from ratchet.evidence.confidence import confidence
from ratchet.evidence.ledger import Record

__all__ = ["aperture", "confidence", "friction"]

# Each factor of friction, and the names that it may be given under.
_FACTORS = {
    "leverage": ("leverage",),
    "certainty": ("certainty",),
    "speed": ("speed", "time", "timeToUnblock"),
    "risk": ("risk", "riskOfIgnoring"),
}
# The highest sum of each level, its name and its steps.
_LEVELS = (
    (2, "Snap", "build verify compile"),
    (4, "Narrow", "lock build verify compile"),
    (6, "Working", "lock cut build attack patch verify compile"),
    (8, "Wide", "lock map auction cut decide build attack patch verify compile"),
    (10, "Max", "lock map cut decide compile"),
)


class Obstacle(inputs.Input):
    name: str = ""
    leverage: float | None = None
    certainty: float | None = None
    speed: float | None = None
    risk: float | None = None
    time: float | None = None
    time_to_unblock: float | None = None
    risk_of_ignoring: float | None = None
    note: str = ""


class Uncertainty(inputs.Input):
    ambiguity: Literal[0, 1, 2] = 1
    terrain: Literal[0, 1, 2] = 1
    taste: Literal[0, 1, 2] = 1
    blast_radius: Literal[0, 1, 2] = 1
    reversibility: Literal[0, 1, 2] = 1


def friction(obstacles: object) -> Record:
    """Rank obstacles by the product of their factors. The earlier one wins a tie."""
    if not isinstance(obstacles, list):
        obstacles = [obstacles]
    given = inputs.read(obstacles, list[Obstacle], "list of obstacles")
    if not given:
        raise RatchetError("There is no obstacle to rank. Give at least one.")
    ranking = [_weighed(obstacle, number) for number, obstacle in enumerate(given, 1)]
    ranking.sort(key=lambda row: -row["priority"])
    winner = ranking[0]
    runner_up = margin = None
    if len(ranking) > 1:
        runner_up = ranking[1]
        margin = round(winner["priority"] - runner_up["priority"], 2)
    return {
        "ranking": ranking,
        "winner": winner,
        "runnerUp": runner_up,
        "margin": margin,
        "cannotSee": "An obstacle that you left out, or whether your estimates are right.",
    }


def _weighed(obstacle: Obstacle, number: int) -> Record:
    fields = obstacle.fields()
    row: Record = {"name": obstacle.name.strip() or f"obstacle {number}"}
    priority = 1
    for factor, names in _FACTORS.items():
        values = {fields[name] for name in names if fields[name] is not None}
        if len(values) != 1:
            raise RatchetError(
                f"{row['name'][:60]!r} needs one value for {' or '.join(names)}. "
                "Give it a number from 1 to 10."
            )
        row[factor] = inputs.clamp(values.pop(), 1, 10)
        priority *= row[factor]
    return row | {"priority": round(priority, 2), "note": obstacle.note}


def aperture(factors: object) -> Record:
    """Score how uncertain the work is, and return the steps that this calls for.

    If `mapRequired` is true, it is for the caller to open the fog loop.
    """
    given = inputs.read(factors, Uncertainty, "set of factors")
    total = sum(given.fields().values())
    level = next(number for number, (most, _, _) in enumerate(_LEVELS) if total <= most)
    _, name, steps = _LEVELS[level]
    is_foggy = given.taste == 2 or (given.terrain == 2 and given.ambiguity >= 1)
    return {
        "score": total,
        "level": f"A{level}",
        "name": name,
        "sequence": steps.split(),
        "mayBuild": "build" in steps,
        "mapRequired": total >= 7 or is_foggy,
        "factors": given.fields(),
        "cannotSee": "Unknowns that you do not suspect. The factors are your own estimates.",
    }

"""The points that each check can give, and the thresholds that earn them."""

from collections.abc import Mapping

CATEGORIES = {
    "Code Quality": {"function length": 6, "line length": 6, "dead code": 6, "duplication": 6},
    "Testing": {"coverage ratio": 8, "edge case depth": 6, "test quality": 6},
    "Security": {
        "secrets": 4,
        "unsafe calls": 5,
        "input validation": 4,
        "auth and rate limiting": 3,
    },
    "Error Handling": {"try/catch coverage": 4, "empty catches": 6, "structured logging": 4},
    "Performance": {"async patterns": 5, "console cleanup": 5, "import hygiene": 4},
    "Type Safety": {"strict config": 7, "any count": 5},
}

_ANY = float("inf")
LONG_FUNCTION = 50
REPEATS = 3
HANDLED_SHARE = 0.6
STRICTNESS = {"strict": 7, "lax": 3, "unused": 0, "none": 0}

# A limit, and the points for staying within it. The first row that fits counts; none fitting is 0.
Steps = Mapping[float, int]
MEAN_FUNCTION_LINES: Steps = {30: 6, 40: 5, 50: 4, 65: 3, 80: 2, _ANY: 1}
LONG_LINES: Steps = {0: 6, 5: 5, 15: 4, 50: 3, 150: 2, 500: 1}
DUPLICATES: Steps = {0: 6, 10: 5, 30: 4, 100: 3, 300: 2, 700: 1}
SECRETS: Steps = {0: 4}
UNSAFE_CALLS: Steps = {0: 5, 1: 3, 2: 2, 3: 1}
EMPTY_CATCHES: Steps = {0: 6, 1: 5, 2: 4, 4: 3, 7: 2, 12: 1}
ERRORS_PRINTED_BESIDE_A_LOGGER: Steps = {0: 4, 5: 3, _ANY: 2}
QUERIES_IN_LOOPS: Steps = {0: 5, 1: 4, 3: 3, 6: 2, _ANY: 1}
DEBUG_PRINTS: Steps = {0: 5, 3: 4, 10: 3, 25: 2, 75: 1}
BAD_IMPORTS: Steps = {0: 4, 2: 2}
ANYS_PER_1000_LINES: Steps = {1: 5, 4: 4, 7: 3, 12: 2, 20: 1}
TESTS_PER_100_FILES: Steps = {50: 8, 35: 7, 22: 6, 12: 4, 5: 2}
EDGE_CASES: Steps = {50: 6, 20: 5, 10: 4, 3: 2, 1: 1}
# Commented-out lines and markers, at most.
DEAD_CODE = {(0, 0): 6, (0, 3): 5, (3, 5): 4, (10, _ANY): 2}
# Cases and assertions per case, at least.
TEST_QUALITY = {(50, 2): 6, (10, 1.5): 5, (5, 1): 3, (1, 0): 1}


def at_most(steps: Steps, value: float) -> int:
    return next((points for limit, points in steps.items() if value <= limit), 0)


def below(steps: Steps, value: float) -> int:
    return next((points for limit, points in steps.items() if value < limit), 0)


def at_least(steps: Steps, value: float) -> int:
    return next((points for limit, points in steps.items() if value >= limit), 0)


def dead_code(lines: int, markers: int) -> int:
    for (most_lines, most_markers), points in DEAD_CODE.items():
        if lines <= most_lines and markers <= most_markers:
            return points
    return 0


def test_quality(cases: int, each: float) -> int:
    for (least_cases, least_assertions), points in TEST_QUALITY.items():
        if cases >= least_cases and each >= least_assertions:
            return points
    return 0


def share(points: int, fraction: float) -> int:
    """Return a fraction of the points, rounded to the nearest. A half is rounded up."""
    return int(points * min(1, fraction) + 0.5)

"""What a scan returns."""

from typing import Any, NamedTuple


class ScanFinding(NamedTuple):
    """One fault in one place.

    The message quotes no code but a function's name, so it cannot leak a secret.
    """

    check: str
    path: str
    line: int
    message: str
    points: float
    """This finding's share of the points that its check lost."""


class ScanCheck(NamedTuple):
    name: str
    points: int
    max: int
    applies: bool
    detail: str


class Category(NamedTuple):
    name: str
    points: int
    max: int
    checks: list[ScanCheck]


class Report(NamedTuple):
    categories: list[Category]
    findings: list[ScanFinding]
    """Those worth the most points come first."""
    files: int
    lines: int

    @property
    def score(self) -> int:
        return sum(category.points for category in self.categories)

    def check(self, name: str) -> ScanCheck:
        return next(each for group in self.categories for each in group.checks if each.name == name)

    def as_json(self) -> dict[str, Any]:
        return {
            "score": self.score,
            "files": self.files,
            "lines": self.lines,
            "categories": [
                category._asdict() | {"checks": [check._asdict() for check in category.checks]}
                for category in self.categories
            ],
            "findings": [finding._asdict() for finding in self.findings],
        }

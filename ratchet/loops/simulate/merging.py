"""Gathers the remarks in which several personas say the same thing."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from ratchet.loops.simulate.replies import SEVERITIES

_FILLER = re.compile(r"\b(?:an?|the|is|are|be|to|of|in|on|for|and|or|it|that|there|with|when)\b")
# The share of their words that two remarks have in common. Naming one place is evidence too.
_ALIKE = 0.7
_ALIKE_IN_ONE_PLACE = 0.34


class Remark(NamedTuple):
    persona: str
    text: str
    severity: str = SEVERITIES[-1]
    where: str = ""


@dataclass
class Point:
    remarks: list[Remark]

    @property
    def severity(self) -> str:
        return min((remark.severity for remark in self.remarks), key=SEVERITIES.index)

    @property
    def personas(self) -> list[str]:
        return list(dict.fromkeys(remark.persona for remark in self.remarks))

    @property
    def places(self) -> list[str]:
        return list(dict.fromkeys(remark.where for remark in self.remarks if remark.where))

    @property
    def wordings(self) -> list[str]:
        """Return each different wording, so that a wrong merge hides nothing."""
        distinct: dict[frozenset[str], str] = {}
        for remark in self.remarks:
            distinct.setdefault(_words(remark.text), remark.text)
        return list(distinct.values())


def merge(remarks: Iterable[Remark]) -> list[Point]:
    """Merge similar remarks. The worst come first, then those that most personas raised."""
    points: list[Point] = []
    for remark in remarks:
        point = next((p for p in points if _is_alike(p.remarks[0], remark)), None)
        if point:
            point.remarks.append(remark)
        else:
            points.append(Point([remark]))
    return sorted(points, key=lambda p: (SEVERITIES.index(p.severity), -len(p.personas)))


def _is_alike(one: Remark, other: Remark) -> bool:
    ours = _words(one.text)
    theirs = _words(other.text)
    if one.persona == other.persona:
        return ours == theirs
    in_one_place = one.where and _file(one.where) == _file(other.where)
    needed = _ALIKE_IN_ONE_PLACE if in_one_place else _ALIKE
    return len(ours & theirs) >= needed * len(ours | theirs)


def _words(text: str) -> frozenset[str]:
    words = re.findall(r"\w+", _FILLER.sub("", text.casefold())) or [text]
    return frozenset(word.removesuffix("s") for word in words)


def _file(where: str) -> str:
    return re.sub(r":[\d:-]+$", "", where)

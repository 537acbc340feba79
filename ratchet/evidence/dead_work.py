"""Retracted and superseded artifacts, and the texts that still name them."""

from ratchet.evidence import queries
from ratchet.evidence.ledger import DEAD_ARTIFACT, Ledger, Record


class DeadWork:
    """The withdrawn artifacts.

    A title or a path that a live artifact also has is not dead, because successors inherit them.
    """

    def __init__(self, ledger: Ledger) -> None:
        self.ledger = ledger
        self.artifacts = ledger.find("artifacts", DEAD_ARTIFACT)
        self._live: dict[str, set[str]] = {}

    def named_in(self, text: str, fields: tuple[str, ...]) -> list[str]:
        """Return the ids of the withdrawn artifacts that a text names by one of these fields."""
        text = text.casefold()
        return [
            artifact["id"]
            for artifact in self.artifacts
            if any(
                artifact[field] and names(text, artifact[field]) and self._is_dead(artifact, field)
                for field in fields
            )
        ]

    def at(self, path: str) -> Record | None:
        """Return the newest withdrawn artifact that has this path."""
        owners = [a for a in self.artifacts if a["path"] == path and self._is_dead(a, "path")]
        return owners[-1] if owners else None

    def _is_dead(self, artifact: Record, field: str) -> bool:
        if field not in self._live:
            live = self.ledger.find("artifacts", status=queries.LIVE)
            self._live[field] = {(each[field] or "").casefold() for each in live}
        return artifact[field].casefold() not in self._live[field]


def names(folded_text: str, name: str) -> bool:
    """Return whether a casefolded text holds the name as a whole: `art-1` is not in `art-12`."""
    name = name.casefold()
    at = folded_text.find(name)
    while at >= 0:
        end = at + len(name)
        edges = folded_text[max(0, at - 1) : at] + folded_text[end : end + 1]
        if not any(edge.isalnum() or edge in "_-" for edge in edges):
            return True
        at = folded_text.find(name, end)
    return False

"""Turning a tracker's parents and blocking links into ones that the board can hold."""

from collections.abc import Callable
from dataclasses import dataclass, field

from ratchet.board.importing.model import SourceTask
from ratchet.files.text import one_line
from ratchet.store import tasks
from ratchet.store.tasks import Task


@dataclass
class Arrival:
    """A new task with its number on the board, and its links as such numbers."""

    source: SourceTask
    number: int
    parent: int | None = None
    after: list[int] = field(default_factory=list)


class Linker:
    """Links new tasks to each other and to the board's. What it cannot link, it warns of."""

    def __init__(
        self,
        arrivals: list[Arrival],
        numbers: dict[str, int],
        on_board: Callable[[str], Task | None],
    ) -> None:
        """`numbers` has the number for each id. `on_board` finds the tasks that are not new."""
        self._new = {arrival.number: arrival for arrival in arrivals}
        self._numbers = numbers
        self._on_board = on_board
        self._old: dict[int, Task] = {}
        self._warnings: list[str] = []

    def link(self) -> list[str]:
        """Set each arrival's `parent` and `after`. Returns the warnings."""
        latest: dict[str, int] = {}
        for arrival in self._new.values():
            source = arrival.source
            if source.parent:
                # If two tasks have the parent's id, a subtask follows its own.
                arrival.parent = latest.get(source.parent) or self._find(arrival, source.parent)
            latest[source.id] = arrival.number
            for link in dict.fromkeys(source.after):
                self._add_earlier(arrival, link)
        for arrival in self._new.values():
            self._flatten(arrival)
        self._break_cycles()
        return self._warnings

    def _find(self, arrival: Arrival, link: str) -> int | None:
        number = self._numbers.get(link)
        if number == arrival.number:
            self._warn(arrival, "links to itself, so that link was left out")
            return None
        if number in self._new:
            return number
        task = self._on_board(link)
        if task is None:
            self._warn(arrival, f"links to {one_line(link, 80)}, which is missing")
            return None
        self._old[task.number] = task
        return task.number

    def _add_earlier(self, arrival: Arrival, link: str) -> None:
        number = self._find(arrival, link)
        if number is None or number in arrival.after:
            return
        # On the board only a done task frees those after it, so this one would wait for ever.
        is_open = arrival.source.stage.status not in tasks.FINISHED
        if is_open and self._was_cancelled_elsewhere(number):
            self._warn(arrival, f"does not wait for {one_line(link, 80)}, which was cancelled")
            return
        arrival.after.append(number)

    def _was_cancelled_elsewhere(self, number: int) -> bool:
        if number in self._new:
            return self._new[number].source.stage.status == "cancelled"
        return self._old[number].closed_elsewhere and self._old[number].status == "cancelled"

    def _flatten(self, arrival: Arrival) -> None:
        """Put a subtask's subtask under the task at the top, since tasks nest one level."""
        seen = {arrival.number}
        top = None
        above = arrival.parent
        while above and above not in seen:
            seen.add(above)
            top = above
            above = self._parent_of(above)
        if above == arrival.number:
            self._warn(arrival, "is among its own parents, so it has none here")
            arrival.parent = None
        elif above:
            # Its parents form a ring. Open that where the walk entered it, and look again.
            self._flatten(self._new[above])
            self._flatten(arrival)
        elif top and top != arrival.parent:
            self._warn(arrival, f"is under {tasks.label(top)}, because tasks nest only one level")
            arrival.parent = top

    def _parent_of(self, number: int) -> int | None:
        if number in self._new:
            return self._new[number].parent
        task = self._old.get(number)
        if task and task.parent:
            return tasks.number(task.parent)
        return None

    def _break_cycles(self) -> None:
        """Drop each link that closes a cycle. Only new tasks can be in one."""
        finished: set[int] = set()
        for start in self._new:
            # A stack and not recursion, because a chain can be thousands of tasks long.
            stack = [(start, list(self._new[start].after))]
            path = {start}
            while stack and start not in finished:
                number, pending = stack[-1]
                if not pending:
                    stack.pop()
                    path.remove(number)
                    finished.add(number)
                    continue
                earlier = pending.pop()
                if earlier in path:
                    self._new[number].after.remove(earlier)
                    name = self._new[earlier].source.name
                    self._warn(self._new[number], f"does not wait for {name}: that makes a cycle")
                elif earlier in self._new and earlier not in finished:
                    stack.append((earlier, list(self._new[earlier].after)))
                    path.add(earlier)

    def _warn(self, arrival: Arrival, what: str) -> None:
        self._warnings.append(f"{arrival.source.name} {what}.")

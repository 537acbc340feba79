"""A tree of files in a given number of lines.

Folders and described files are ranked, the shallow before the deep and then the large before the
small, and the best get a line each. The rest are named on their folder's line, if there is room.
"""

import heapq
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import islice

from ratchet.files import text
from ratchet.project import kinds

WIDTH = 200
_NAME_WIDTH = 60
_PATH_WIDTH = 110
# A folder says more than a file, so a file waits until the folders this much deeper have lines.
_FILE_DELAY = 1.5
# But a folder's first few files come sooner, or a wide tree would show no file at all.
_FIRST_FILES = 3
_FIRST_FILE_DELAY = 0.6
_AUXILIARY_DELAY = 2
# A folder gets one more line of bare names for this many lines of entries below it.
_ENTRIES_PER_NAME_LINE = 8
_MAX_NAME_LINES = 12
_ENTRY_POINT = re.compile(r"(?i)(?:main|app|cli|index|lib)\.\w+")
_PACKAGE_MARKS = ("/__init__.py", "/mod.rs")


@dataclass(eq=False)
class _OutlineNode:
    """A file, or a folder, whose path ends with a slash. The root's path is empty."""

    path: str
    children: list["_OutlineNode"] = field(default_factory=list)
    files: int = 0
    weight: int = 0
    """The bytes of the project's own source in it."""
    sentence: str = ""


def lines(sizes: dict[str, int], describe: Callable[[str], str], budget: int) -> list[str]:
    """Return the outline in at most `budget` lines. `describe` gives a path's sentence."""
    root = _build(sizes)
    root.sentence = describe("")
    winners = list(islice(_ranked(root, describe), budget))
    drawn = _draw(root, 0, set(winners), 0)
    while len(drawn) > budget:
        winners.pop()
        drawn = _draw(root, 0, set(winners), 0)
    for name_lines in range(1, _MAX_NAME_LINES):
        fuller = _draw(root, 0, set(winners), name_lines)
        if len(fuller) > budget:
            break
        drawn = fuller
    if not root.sentence and set(root.children) <= set(winners):
        return drawn[1:]  # The root's own line would say nothing.
    return drawn


def _build(sizes: dict[str, int]) -> _OutlineNode:
    folders = {"": _OutlineNode("")}

    def add(entry: _OutlineNode) -> None:
        parent = entry.path[: entry.path.rfind("/", 0, -1) + 1]
        if parent not in folders:
            folders[parent] = _OutlineNode(parent)
            add(folders[parent])
        folders[parent].children.append(entry)

    for path, size in sizes.items():
        is_own = kinds.is_source(path) and not kinds.is_foreign(path)
        weight = size if is_own else 0
        add(_OutlineNode(path, files=1, weight=weight))
    for path in sorted(folders, key=len, reverse=True):
        folder = folders[path]
        folder.files = sum(child.files for child in folder.children)
        folder.weight = sum(child.weight for child in folder.children)
        folder.children.sort(key=_prominence)
        if path and len(folder.children) == 1:
            only_child = folder.children[0]
            if only_child.children:  # Join a chain of folders, as in `src/main/java/`.
                folder.path = only_child.path
                folder.children = only_child.children
    return folders[""]


def _prominence(entry: _OutlineNode) -> tuple[bool, bool, bool, bool, int, int, str]:
    """Return a sort key: folders first, then source, public names, entry points and size."""
    is_entry_point = bool(_ENTRY_POINT.fullmatch(_name(entry)))
    kind = (not entry.children, not entry.weight, _is_private(entry), not is_entry_point)
    return (*kind, -entry.weight, -entry.files, entry.path)


def _name(entry: _OutlineNode) -> str:
    return entry.path.rstrip("/").rpartition("/")[2]


def _is_private(entry: _OutlineNode) -> bool:
    return _name(entry).startswith(("_", "."))


def _ranked(root: _OutlineNode, describe: Callable[[str], str]) -> Iterator[_OutlineNode]:
    """Yield the entries that deserve a line, best first. A folder comes before its contents."""
    queue: list[tuple[float, bool, int, str, int, _OutlineNode, _OutlineNode]] = []

    def offer(folder: _OutlineNode, depth: int) -> None:
        rank = 0
        for child in folder.children:
            if child.children:
                is_data = depth > 1 and folder.weight and not child.weight
                delay = _AUXILIARY_DELAY + _FILE_DELAY if is_data else 0.0
            else:
                rank += 1
                delay = _FIRST_FILE_DELAY if rank <= _FIRST_FILES else _FILE_DELAY
            if (depth > 1 or child.path[0] == ".") and kinds.is_auxiliary(child.path):
                delay += _AUXILIARY_DELAY
            order = (depth + delay, _is_private(child), -child.weight, child.path)
            heapq.heappush(queue, (*order, depth, child, folder))

    offer(root, 1)
    while queue:
        *_, depth, entry, folder = heapq.heappop(queue)
        if kinds.is_foreign(entry.path):
            entry.sentence = "Vendored or generated." if entry.children else ""
        else:
            entry.sentence = describe(entry.path)
            offer(entry, depth + 1)
        # The sentence of `__init__.py` and its like is already on the folder's line.
        if entry.children or entry.sentence not in ("", folder.sentence):
            yield entry


def _draw(entry: _OutlineNode, depth: int, winners: set[_OutlineNode], spare: int) -> list[str]:
    indent = "  " * min(depth, 8)
    head = indent + _fit(entry.path or "./", _PATH_WIDTH)
    if entry.children:
        head += f" ({text.count(entry.files, 'file')})"
    if entry.sentence:
        head += f" — {entry.sentence}"
    shown = [child for child in entry.children if child in winners]
    rest = [
        child
        for child in entry.children
        if child not in winners and not child.path.endswith(_PACKAGE_MARKS)
    ]
    extra = 0
    if not kinds.is_foreign(entry.path):
        extra = len(shown) // _ENTRIES_PER_NAME_LINE + spare
    names = [_fit(child.path.removeprefix(entry.path), _NAME_WIDTH) for child in rest]
    drawn = _with_names(head, f"{indent}  ", names, min(extra, _MAX_NAME_LINES))
    for child in sorted(shown, key=lambda child: (bool(child.children), child.path)):
        drawn += _draw(child, depth + 1, winners, spare)
    return drawn


def _with_names(head: str, indent: str, names: list[str], extra: int) -> list[str]:
    """Return a folder's line and up to `extra` more, with the names that fit, from A to Z."""
    _, most = _wrap(head, indent, names, extra)
    for kept in range(most, -1, -1):
        listed = sorted(names[:kept], key=lambda name: (not name.endswith("/"), name.lower()))
        if kept < len(names):
            listed.append(f"+{len(names) - kept:,} more")
        drawn, fitted = _wrap(head, indent, listed, extra)
        if fitted == len(listed):
            break
    return drawn


def _wrap(head: str, indent: str, names: list[str], extra: int) -> tuple[list[str], int]:
    """Wrap names after a heading, and return the lines and how many of the names they hold."""
    drawn = [head]
    separator = " · "
    for number, name in enumerate(names):
        if len(drawn[-1] + separator + name) > WIDTH:
            if len(drawn) > extra:
                return drawn, number
            drawn.append(indent)
            separator = "· "
        drawn[-1] += separator + name
        separator = ", "
    return drawn, len(names)


def _fit(path: str, width: int) -> str:
    """Return a path on one line. Its end says the most, so a long one loses its start."""
    shown = text.one_line(path)
    if len(shown) <= width:
        return shown
    return "…" + shown[1 - width :]

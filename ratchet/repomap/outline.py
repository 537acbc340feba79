"""A tree of files in a given number of lines.

Folders and described files compete for a line each, the shallow before the deep and then the large
before the small. What wins no line is still named, as far as there is room, on its folder's.
"""

import heapq
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from ratchet.files import text
from ratchet.project import kinds

WIDTH = 200
_NAME_WIDTH = 60
_PATH_WIDTH = 110
# A folder says more than a file, so a file waits until the folders this much deeper have lines.
_FILE_DELAY = 1.5
# But a folder's first few files come sooner, or a wide tree would show no file at all.
_FIRST_FILES, _FIRST_FILE_DELAY = 3, 0.6
_AUXILIARY_DELAY = 2
# A folder gets one more line of bare names for this many lines of entries below it.
_ENTRIES_PER_NAME_LINE = 8
_MAX_NAME_LINES = 12
_ENTRY_POINT = re.compile(r"(?i)(?:main|app|cli|index|lib)\.\w+")
_PACKAGE_MARKS = ("/__init__.py", "/mod.rs")


@dataclass(eq=False)
class _Entry:
    """A file, or a folder, whose path ends with a slash. The root's path is empty."""

    path: str
    children: list["_Entry"] = field(default_factory=list)
    files: int = 0
    weight: int = 0
    """The bytes of the project's own source in it."""
    sentence: str = ""


def lines(sizes: dict[str, int], describe: Callable[[str], str], budget: int) -> list[str]:
    """The outline of these files. `describe` gives the sentence for a file or a folder."""
    root = _build(sizes)
    root.sentence = describe("")
    winners = [entry for _, entry in zip(range(budget), _ranked(root, describe), strict=False)]
    while len(drawn := _draw(root, 0, set(winners), 0)) > budget:
        winners.pop()
    for name_lines in range(1, _MAX_NAME_LINES):
        if len(fuller := _draw(root, 0, set(winners), name_lines)) > budget:
            break
        drawn = fuller
    says_nothing = not root.sentence and set(root.children) <= set(winners)
    return drawn[1:] if says_nothing else drawn


def _build(sizes: dict[str, int]) -> _Entry:
    folders = {"": _Entry("")}

    def add(entry: _Entry) -> None:
        parent = entry.path[: entry.path.rfind("/", 0, -1) + 1]
        if parent not in folders:
            folders[parent] = _Entry(parent)
            add(folders[parent])
        folders[parent].children.append(entry)

    for path, size in sizes.items():
        is_own = kinds.is_source(path) and not kinds.is_foreign(path)
        add(_Entry(path, files=1, weight=size if is_own else 0))
    for path in sorted(folders, key=len, reverse=True):
        folder = folders[path]
        folder.files = sum(child.files for child in folder.children)
        folder.weight = sum(child.weight for child in folder.children)
        folder.children.sort(key=_prominence)
        if path and len(folder.children) == 1 and (only := folder.children[0]).children:
            folder.path, folder.children = only.path, only.children  # As in `src/main/java/`.
    return folders[""]


def _prominence(entry: _Entry) -> tuple[bool, bool, bool, bool, int, int, str]:
    name = entry.path.rstrip("/").rpartition("/")[2]
    is_entry_point = bool(_ENTRY_POINT.fullmatch(name))
    is_private = name.startswith(("_", "."))
    kind = (not entry.children, not entry.weight, is_private, not is_entry_point)
    return (*kind, -entry.weight, -entry.files, entry.path)


def _ranked(root: _Entry, describe: Callable[[str], str]) -> Iterator[_Entry]:
    """The entries that deserve a line, best first. A folder comes before all that it holds."""
    queue: list[tuple[float, bool, int, str, int, _Entry, _Entry]] = []

    def offer(folder: _Entry, depth: int) -> None:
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
            is_private = _prominence(child)[2]
            order = (depth + delay, is_private, -child.weight, child.path)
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


def _draw(entry: _Entry, depth: int, winners: set[_Entry], spare: int) -> list[str]:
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
    extra = 0 if kinds.is_foreign(entry.path) else len(shown) // _ENTRIES_PER_NAME_LINE + spare
    names = [_fit(child.path.removeprefix(entry.path), _NAME_WIDTH) for child in rest]
    drawn = _with_names(head, f"{indent}  ", names, min(extra, _MAX_NAME_LINES))
    for child in sorted(shown, key=lambda child: (bool(child.children), child.path)):
        drawn += _draw(child, depth + 1, winners, spare)
    return drawn


def _with_names(head: str, indent: str, names: list[str], extra: int) -> list[str]:
    """A folder's line and up to `extra` more, with the first names that fit, from A to Z."""
    for kept in range(min(len(names), _wrap(head, indent, names, extra)[1]), -1, -1):
        listed = sorted(names[:kept], key=lambda name: (not name.endswith("/"), name.lower()))
        if kept < len(names):
            listed.append(f"+{len(names) - kept:,} more")
        drawn, fitted = _wrap(head, indent, listed, extra)
        if fitted == len(listed):
            break
    return drawn


def _wrap(head: str, indent: str, names: list[str], extra: int) -> tuple[list[str], int]:
    """The lines, and how many of the names they hold."""
    drawn, separator = [head], " · "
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
    """A path on one line. Its end says the most, so a long one loses its start."""
    shown = text.one_line(path)
    return shown if len(shown) <= width else "…" + shown[1 - width :]

"""The staircase: every score as a mark, and the watermark as the line that they must clear."""

from rich.text import Text

from ratchet.cli.loops import lever_text
from ratchet.files.text import one_line
from ratchet.loops.lever.history import HistoryPoint, LeverHistory
from ratchet.loops.runs import DISCARDED, ERROR, KEPT

_Cell = tuple[str, str]

_MARKS = {
    KEPT: ("●", "bold green"),
    DISCARDED: ("\N{MULTIPLICATION SIGN}", "red"),
    ERROR: ("!", "bold yellow"),
    None: ("◆", "cyan"),
}
_LINE = "cyan"
_RECENT = 4
_OTHER_LINES = 11 + _RECENT


def draw(name: str, past: LeverHistory, width: int, height: int) -> Text:
    """Draw one screen: the lever's totals, its chart of scores and its latest iterations."""
    state = past.runs[-1].state
    lines = [
        Text.assemble((name, "bold"), "  ", one_line(past.lever), "  ", (one_line(state), "dim")),
        Text(lever_text.watermark(past), "bold cyan"),
        Text(lever_text.totals(past.iterations)),
        Text(),
        *_chart(past, width, max(4, min(16, height - _OTHER_LINES))),
        Text(),
        _legend(),
        Text(),
    ]
    for each in past.iterations[-_RECENT:]:
        style = "green" if each["status"] == KEPT else "dim"
        lines.append(Text(lever_text.iteration(each)[0], style))
    for line in lines:
        line.truncate(width, overflow="ellipsis")
        line.rstrip()
    return Text("\n").join(lines)


def _legend() -> Text:
    names = {KEPT: "kept", DISCARDED: "discarded", ERROR: "no score", None: "baseline"}
    entries = [Text.assemble(_MARKS[status], f" {name}") for status, name in names.items()]
    return Text("   ").join([*entries, Text.assemble(("──", _LINE), " watermark")])


def _chart(past: LeverHistory, width: int, height: int) -> list[Text]:
    steps = past.steps
    margin = max(len(lever_text.score(value)) for value in _values(steps)) + 1
    room = max(8, width - margin - 4)
    steps = steps[-(room // 2) :]
    pitch = min(6, room // len(steps))
    low, high = _range(steps, past.lower_is_better)
    if high <= low:
        height = 1

    def row(value: float) -> int:
        if high <= low:
            return 0
        share = (value - low) / (high - low)
        return round(min(1, max(0, share)) * (height - 1))

    columns = range(pitch * len(steps) + 1)
    grid = [[(" ", "") for _ in columns] for _ in range(height)]
    axis = [("─", "dim") for _ in columns]
    numbers = ""
    level = row(steps[0].watermark)
    for index, step in enumerate(steps):
        left = index * pitch
        mark = index * pitch + 1
        next_level = row(step.watermark)
        _draw_step(grid, left, pitch, level, next_level)
        level = next_level
        if step.score is None:
            axis[mark] = _MARKS[ERROR]
        elif low <= step.score <= high:
            grid[row(step.score)][mark] = _MARKS[step.status]
        else:
            arrow = "↓" if step.score < low else "↑"
            grid[row(step.score)][mark] = (arrow, "red")
        if (step.status or not index) and len(numbers) < mark:
            numbers = numbers.ljust(mark) + str(step.number)
    lines = []
    for y in reversed(range(height)):
        is_labelled = y == 0 or ((height - 1 - y) % 3 == 0 and y > 1)
        label = "│"
        if is_labelled:
            value = low + (high - low) * y / max(1, height - 1)
            label = f"{lever_text.score(value)} ┤"
        lines.append(Text.assemble((label.rjust(margin + 2), "dim"), *grid[y]))
    lines.append(Text.assemble((f"{'':>{margin}} └", "dim"), *axis))
    return [*lines, Text(f"{'':>{margin}}  {numbers}", "dim")]


def _draw_step(grid: list[list[_Cell]], left: int, pitch: int, before: int, after: int) -> None:
    for x in range(left, left + pitch):
        grid[after][x] = ("─", _LINE)
    if after != before:
        for y in range(min(before, after), max(before, after)):
            grid[y][left] = ("│", _LINE)
        corners = "╯╭" if after > before else "╮╰"
        grid[before][left], grid[after][left] = ((corner, _LINE) for corner in corners)


def _range(steps: list[HistoryPoint], lower_is_better: bool) -> tuple[float, float]:
    """Return the lowest and highest score to draw, without outliers that would flatten it."""
    values = _values(steps)
    marks = [step.watermark for step in steps]
    climb = max(marks) - min(marks)
    if lower_is_better:
        return min(values), max(v for v in values if not climb or v <= max(marks) + climb)
    return min(v for v in values if not climb or v >= min(marks) - climb), max(values)


def _values(steps: list[HistoryPoint]) -> list[float]:
    return [value for step in steps for value in (step.score, step.watermark) if value is not None]

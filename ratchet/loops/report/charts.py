"""The PDF's two charts. No text of a user's or an agent's is drawn in them."""

import math
from collections.abc import Sequence
from typing import Literal

from reportlab.graphics.shapes import Circle, Drawing, Line, PolyLine, Rect, String
from reportlab.lib.colors import Color, HexColor, white

from ratchet.loops.report.summary import CategoryChange, TorqueSummary, change
from ratchet.loops.runs import DISCARDED, ERROR, KEPT

INK, MUTED = HexColor("#1c2430"), HexColor("#5f6b7a")
RULE, WASH = HexColor("#dde2e8"), HexColor("#f2f4f7")
RESULT_COLOURS = {
    KEPT: HexColor("#0f766e"),
    DISCARDED: HexColor("#b45309"),
    ERROR: HexColor("#b91c1c"),
}
_BEFORE, _AFTER = HexColor("#a9b3c1"), RESULT_COLOURS[KEPT]
_LEGEND = 18


def categories(rows: Sequence[CategoryChange], width: float) -> Drawing:
    """Draw a pair of bars for each category, on a track as long as its full points."""
    pitch = 25
    bar = 8
    left = 82
    chart = Drawing(width, len(rows) * pitch + _LEGEND)
    scale = (width - left - 130) / max(row.most for row in rows)
    top = chart.height - 8
    for index, (label, colour) in enumerate((("before", _BEFORE), ("after", _AFTER))):
        chart.add(_box(left + index * 50, top - 1, bar, bar, colour))
        chart.add(_label(left + index * 50 + 12, top, label))
    columns = (width - 100, width - 70, width - 42, width)
    for x, heading in zip(columns, ("before", "after", "of", "change"), strict=True):
        chart.add(_label(x, top, heading, "end"))
    for index, (name, before, after, most) in enumerate(rows):
        middle = chart.height - _LEGEND - (index + 0.5) * pitch
        chart.add(_label(0, middle - 3, name, colour=INK, size=9))
        for y, value, colour in ((middle + 0.5, before, _BEFORE), (middle - 8.5, after, _AFTER)):
            chart.add(_box(left, y, most * scale, bar, WASH))
            if value:
                chart.add(_box(left, y, value * scale, bar, colour))
        figures = (str(before), str(after), str(most), change(after - before))
        trend = _trend_colour(before, after)
        for x, figure, colour in zip(columns, figures, (MUTED, INK, MUTED, trend), strict=True):
            chart.add(_label(x, middle - 3, figure, "end", colour, 9))
    return chart


def staircase(summary: TorqueSummary, width: float) -> Drawing:
    """Draw the score after each click, with a mark for how the click ended."""
    clicks = summary.clicks
    left = 24
    right = width - 28
    bottom = 16
    top = 116
    chart = Drawing(width, top + _LEGEND + 4)
    scores = [summary.before, *(click.score for click in clicks)]
    ticks = _score_ticks(min(scores), max(scores))
    pitch = (right - left - 10) / len(clicks)
    xs = [left + 10 + index * pitch for index in range(len(scores))]

    def y(score: int) -> float:
        return bottom + (score - ticks[0]) / (ticks[-1] - ticks[0]) * (top - bottom)

    for tick in ticks:
        chart.add(Line(left, y(tick), right, y(tick), strokeColor=RULE, strokeWidth=0.5))
        chart.add(_label(left - 6, y(tick) - 3, str(tick), "end"))
    corners = [xs[0], y(scores[0])]
    for x, was, now in zip(xs[1:], scores, scores[1:], strict=False):
        corners += [x, y(was), x, y(now)]
    chart.add(PolyLine(corners, strokeColor=_AFTER, strokeWidth=1.5))
    chart.add(_label(xs[0], 2, "start", "middle"))
    chart.add(_label(right + 7, y(scores[-1]) - 3, str(scores[-1]), colour=INK, size=9))
    every = _round_step(len(clicks) / 15)
    for x, click in zip(xs[1:], clicks, strict=True):
        chart.add(_mark(x, y(click.score), click.status, max(1, min(3, pitch / 2.5))))
        if click.number % every == 0:
            chart.add(_label(x, 2, str(click.number), "middle"))
    results = {click.status: click.result for click in clicks}
    for index, status in enumerate(each for each in RESULT_COLOURS if each in results):
        chart.add(_mark(left + 4 + index * 68, chart.height - 5, status, 3))
        chart.add(_label(left + 12 + index * 68, chart.height - 8, results[status]))
    return chart


def _trend_colour(before: int, after: int) -> Color:
    if after > before:
        return RESULT_COLOURS[KEPT]
    if after < before:
        return RESULT_COLOURS[ERROR]
    return MUTED


def _score_ticks(low: float, high: float) -> range:
    low = max(0, low - 1)
    high = min(100, high + 1)
    step = _round_step((high - low) / 5)
    return range(math.floor(low / step) * step, math.ceil(high / step) * step + 1, step)


def _round_step(least: float) -> int:
    return next(step for step in (1, 2, 5, 10, 20, 50, 100, math.ceil(least)) if step >= least)


def _mark(x: float, y: float, status: str, radius: float) -> Circle | Rect:
    """Draw a result's mark. Each result has its own shape, so that it shows in greyscale too."""
    colour = RESULT_COLOURS[status]
    if status == ERROR:
        return _box(x - radius, y - radius, 2 * radius, 2 * radius, colour)
    fill = colour if status == KEPT else white
    return Circle(x, y, radius, fillColor=fill, strokeColor=colour, strokeWidth=radius / 3)


def _box(x: float, y: float, width: float, height: float, colour: Color) -> Rect:
    box = Rect(x, y, width, height)
    box.setProperties({"fillColor": colour, "strokeColor": None})
    return box


def _label(
    x: float,
    y: float,
    text: str,
    anchor: Literal["start", "middle", "end"] = "start",
    colour: Color = MUTED,
    size: int = 8,
) -> String:
    return String(
        x, y, text, fontName="Helvetica", fontSize=size, fillColor=colour, textAnchor=anchor
    )

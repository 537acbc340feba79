"""The report as a PDF."""

import io
from typing import Any

from reportlab.lib.enums import TA_RIGHT
from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Flowable, KeepTogether, Paragraph, SimpleDocTemplate, Spacer, Table

from ratchet.files.text import one_line
from ratchet.loops.report import charts
from ratchet.loops.report.charts import INK, MUTED, RESULT_COLOURS, RULE, WASH
from ratchet.loops.report.fonts import Typesetter
from ratchet.loops.report.summary import CAVEAT, Click, TorqueSummary, change

_MARGIN = 42
_FRAME_PADDING = 6
_WIDTH = A4[0] - 2 * (_MARGIN + _FRAME_PADDING)
_GAPS = "Characters that could not be set here are shown as ?. The Markdown report has them all."

_BODY = ParagraphStyle("body", fontName="Helvetica", fontSize=9, leading=12, textColor=INK)
_SMALL = ParagraphStyle("small", _BODY, fontSize=8, leading=10.5, textColor=MUTED)
_FIGURE = ParagraphStyle("figure", _BODY, alignment=TA_RIGHT)
_SMALL_RIGHT = ParagraphStyle("small right", _SMALL, alignment=TA_RIGHT)
_BOLD = ParagraphStyle("bold", _BODY, fontName="Helvetica-Bold")
_TITLE = ParagraphStyle("title", _BOLD, fontSize=21, leading=26, spaceAfter=10)
_HEADLINE = ParagraphStyle("headline", _BOLD, fontSize=15, leading=20)
_HEADING = ParagraphStyle("heading", _BOLD, fontSize=12, leading=15, spaceBefore=18, spaceAfter=6)


def render(summary: TorqueSummary, *, creator: str) -> bytes:
    """Return the bytes of the report as an A4 PDF."""
    data = io.BytesIO()
    SimpleDocTemplate(
        data,
        pagesize=A4,
        leftMargin=_MARGIN,
        rightMargin=_MARGIN,
        topMargin=_MARGIN,
        bottomMargin=_MARGIN + 6,
        title=f"Ratchet report: {one_line(summary.target, 200)}",
        author="",
        subject="",
        creator=creator,
    ).build(_Story().flowables(summary), onFirstPage=_footer, onLaterPages=_footer)
    return data.getvalue()


class _Story:
    def __init__(self) -> None:
        self._typesetter = Typesetter()

    def flowables(self, summary: TorqueSummary) -> list[Flowable]:
        """Return the report's headings, charts and tables in the order of printing."""
        story: list[Flowable] = [
            self._text("RATCHET REPORT", _SMALL),
            self._text(one_line(summary.target, 120), _TITLE),
            self._headlines(summary.headlines),
            self._text("Category scores", _HEADING),
            charts.categories(summary.categories, _WIDTH),
        ]
        if summary.clicks:
            story += [
                self._text("Score, click by click", _HEADING),
                charts.staircase(summary, _WIDTH),
                self._text("Clicks", _HEADING),
                self._clicks(summary.clicks),
            ]
        story.append(KeepTogether([self._text("The run", _HEADING), self._facts(summary.facts)]))
        if self._typesetter.has_gaps:
            story += [Spacer(0, 10), self._text(_GAPS, _SMALL)]
        return story

    def _text(self, text: str, style: ParagraphStyle = _BODY) -> Paragraph:
        return Paragraph(self._typesetter.markup(text), style)

    def _headlines(self, headlines: dict[str, str]) -> Table:
        tiles = [
            [self._text(name, _SMALL), self._text(value, _HEADLINE)]
            for name, value in headlines.items()
        ]
        return _table(
            [tiles],
            [_WIDTH * share for share in (0.34, 0.22, 0.22, 0.22)],
            ("BACKGROUND", (0, 0), (-1, -1), WASH),
            ("LINEAFTER", (0, 0), (-2, -1), 5, "white"),
            ("LEFTPADDING", (0, 0), (-1, -1), 12),
            ("TOPPADDING", (0, 0), (-1, -1), 9),
            ("BOTTOMPADDING", (0, 0), (-1, -1), 9),
        )

    def _clicks(self, clicks: list[Click]) -> Table:
        header = [self._text(name, _SMALL) for name in ("#", "Result", "Change")]
        header += [self._text(name, _SMALL_RIGHT) for name in ("Score", "Time", "Cost")]
        return _table(
            [header, *map(self._click, clicks)],
            [24, 60, _WIDTH - 224, 46, 48, 46],
            ("LINEBELOW", (0, 0), (-1, -1), 0.5, RULE),
            ("RIGHTPADDING", (3, 0), (-1, -1), 0),
            ("TOPPADDING", (0, 0), (-1, -1), 4),
            ("BOTTOMPADDING", (0, 0), (-1, -1), 5),
            header_rows=1,
        )

    def _click(self, click: Click) -> list[Any]:
        result = ParagraphStyle("result", _BOLD, textColor=RESULT_COLOURS[click.status])
        score = [self._text(str(click.score), _FIGURE)]
        if click.gain:
            score.append(self._text(change(click.gain), _SMALL_RIGHT))
        details = [each.replace(": ", ":\N{NO-BREAK SPACE}", 1) for each in click.details]
        return [
            self._text(str(click.number)),
            self._text(click.result, result),
            [self._text(click.summary), self._text(" · ".join(details), _SMALL)],
            score,
            self._text(click.time, _FIGURE),
            self._text(click.cost, _FIGURE),
        ]

    def _facts(self, facts: dict[str, str]) -> Table:
        label = ParagraphStyle("label", _BODY, textColor=MUTED)
        rows = [[self._text(name, label), self._text(value)] for name, value in facts.items()]
        return _table(rows, [60, _WIDTH - 60], ("TOPPADDING", (0, 0), (-1, -1), 0))


def _table(rows: list[Any], widths: list[float], *style: Any, header_rows: int = 0) -> Table:
    plain = [("VALIGN", (0, 0), (-1, -1), "TOP"), ("LEFTPADDING", (0, 0), (-1, -1), 0)]
    return Table(rows, widths, style=[*plain, *style], repeatRows=header_rows)


def _footer(canvas: Canvas, document: object) -> None:
    left = _MARGIN + _FRAME_PADDING
    canvas.saveState()
    canvas.setFont("Helvetica", 7.5)
    canvas.setFillColor(MUTED)
    canvas.drawString(left, 28, CAVEAT)
    canvas.drawRightString(left + _WIDTH, 28, f"Page {canvas.getPageNumber()}")
    canvas.restoreState()

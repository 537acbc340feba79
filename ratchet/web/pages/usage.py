"""What the agents cost, and how the loops' scores moved."""

from ratchet.errors import UsageError
from ratchet.views import usage
from ratchet.web import charts
from ratchet.web.routing import Visit, page

_WINDOWS = ("7", "30", "90")


@page("/usage")
def show(visit: Visit) -> str:
    days = visit.query.get("days", _WINDOWS[0])
    if days not in _WINDOWS:
        raise UsageError("This page shows 7, 30 or 90 days. For more, run `ratchet usage --since`.")
    with visit.caller() as caller:
        view = usage.read(caller, int(days))
        runs = usage.loop_runs(caller)
    return visit.render(
        "usage.html", view=view, runs=runs, days=days, windows=_WINDOWS, charts=charts
    )

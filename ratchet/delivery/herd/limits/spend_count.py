"""When a count of spend starts and ends, and what a run says about its limits.

After a kill, an interrupt or a stop at the spend limit, the next run carries the count on, so that
restarting buys no more. That lasts until the herd has started no agent for twelve hours, so that
each night has a budget of its own. A run that ends by itself with money left closes its count.
"""

import time
from collections.abc import Iterator

from ratchet import clock
from ratchet.delivery.herd.agents import launcher
from ratchet.delivery.herd.journal import HerdJournal
from ratchet.delivery.herd.limits.run_limits import RunLimits
from ratchet.delivery.herd.reports.escalations import Escalation
from ratchet.delivery.herd.settings import FILE, AdapterSettings, HerdSettings, Orders
from ratchet.worker import cost_check, metering, user_commands

CARRY_HOURS = 12


def carried_until(journal: HerdJournal) -> float | None:
    """Return until when a new run would carry the open count on, or None if none would."""
    until = journal.count_used_at() + CARRY_HOURS * 3600
    return until if until > clock.now() else None


def is_carried_on(journal: HerdJournal, limits: RunLimits, orders: Orders) -> bool:
    """Return whether this run starts with what earlier runs have spent."""
    if limits.max_spend is None or orders.fresh:
        return False
    return carried_until(journal) is not None


def begin(journal: HerdJournal, limits: RunLimits, orders: Orders) -> None:
    """Carry on the open count, or start one. Call it once the last herd's workers are recorded."""
    if journal.count and limits.max_spend and is_carried_on(journal, limits, orders):
        limits.settled = journal.counted_cost()
        if limits.max_spend != journal.count.data["limitUsd"] and not orders.dry_run:
            journal.add("count-started", None, limitUsd=limits.max_spend, carriedUsd=limits.settled)
    elif not orders.dry_run:
        _close(journal)
        if limits.max_spend is not None:
            journal.add("count-started", None, limitUsd=limits.max_spend)


def finish(journal: HerdJournal, limits: RunLimits) -> None:
    """Close the count of a run that has ended by itself, unless it has spent all that it may."""
    if limits.check() != "spend-limit":
        _close(journal)


def _close(journal: HerdJournal) -> None:
    if journal.count:
        journal.add("count-ended", None, spentUsd=journal.counted_cost())


def opening_lines(journal: HerdJournal, settings: HerdSettings, limits: RunLimits) -> Iterator[str]:
    """Say what will stop this run, and whose cost it cannot know."""
    if limits.max_spend is None:
        yield "This run has no spend limit. Set one with --max-spend USD."
    else:
        yield f"This run stops when it has spent ${limits.max_spend:g}."
        yield _carry_over_line(journal, limits)
    if limits.until is not None:
        yield f"This run stops at {local_time(limits.until)}."
    for name, adapter in settings.adapters.items():
        # With a limit, `settings.warnings` has said this.
        if not adapter.reports_cost and limits.max_spend is None:
            yield f"The cost of {name} is unknown, because it has no usage.costUsd in {FILE}."
        model = _unpriced_model(adapter)
        if model:
            yield launcher.no_price(name, model)


def _unpriced_model(adapter: AdapterSettings) -> str | None:
    """Return the model that an adapter will use, if ratchet must price it and cannot."""
    host = metering.host_of(adapter.launch)
    if host != "codex" or adapter.usage.cost_usd:
        return None
    model = adapter.model or user_commands.model_in(adapter.launch)
    if not user_commands.overrides_codex_config(adapter.launch, adapter.env):
        model = cost_check.model_of(host, model)
    return model if cost_check.lacks_price(host, model) else None


def _carry_over_line(journal: HerdJournal, limits: RunLimits) -> str:
    until = carried_until(journal)
    if not (limits.settled and until):
        return (
            "It counts from $0. If it is interrupted or reaches the limit, a restart within "
            f"{CARRY_HOURS} hours of its last agent's start carries the count on."
        )
    return (
        f"${limits.settled:.2f} is carried over from an earlier run that did not finish. A run "
        f"counts from $0 with --fresh, or from {local_time(until)} if no agent starts before then."
    )


def at_the_limit(journal: HerdJournal, limits: RunLimits, orders: Orders) -> Escalation:
    """Return the escalation for a run that has spent all that it may."""
    name = "maxCostUsd"
    command = "ratchet herd run --fresh"
    if orders.max_spend:
        name = "--max-spend"
        command += f" --max-spend {orders.max_spend:g}"
    if orders.review:
        command += " --review"
    if orders.scope:
        command += f" --issues {','.join(map(str, sorted(orders.scope)))}"
    what = (
        f"This run has reached its {name} of ${limits.max_spend:g}, with ${limits.spent:.2f} "
        "spent. Unfinished work is kept."
    )
    action = f"Raise the limit, or run `{command}` to spend as much again."
    until = carried_until(journal)
    if until:
        action += f" A run that starts after {local_time(until)} counts from $0 anyway."
    count = journal.count.id if journal.count else 0
    return Escalation(f"cost:{count}:{limits.max_spend}", what, action, command=command)


def local_time(moment: float) -> str:
    form = "%H:%M" if abs(moment - clock.now()) < 20 * 3600 else "%a %d %b %H:%M"
    return time.strftime(form, time.localtime(moment))

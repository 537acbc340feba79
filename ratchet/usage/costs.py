"""What a task or a session has cost so far. `Spend.dollars` is what counts against a limit."""

from collections import defaultdict
from collections.abc import Callable, Mapping

from ratchet.usage import ledger, spend, unattended
from ratchet.usage.ledger import Account, UsageLedger
from ratchet.usage.spend import Spend
from ratchet.usage.tokens import Tokens

Pricer = Callable[[str, Tokens], Spend]
"""Prices a model's tokens. Pass `partial(worker.prices.of_total, weights=config.usage.weights)`."""


def of_task(task: str, price: Pricer) -> Spend:
    """Return what was spent on a task, such as `T-0001`, by every session that has held it."""
    accounts = ledger.of_holders(task, 0, iter).accounts
    return of_accounts({key: used for key, used in accounts.items() if key.task == task}, price)


def of_session(session: str, price: Pricer) -> Spend:
    """Return what a session and its subagents have spent. `session` is the board's id for it."""
    accounts = ledger.of_session(session).accounts
    own = {key: used for key, used in accounts.items() if key.session == session}
    return of_accounts(own, price)


def by_source(booked: UsageLedger, price: Pricer) -> dict[str, Spend]:
    """Return what the sessions, the loops and the herd spent. Nothing is in two of them."""
    by_job: dict[str, dict[Account, Tokens]] = defaultdict(dict)
    for account, used in booked.accounts.items():
        by_job[account.job][account] = used
    in_transcripts = {job: of_accounts(accounts, price) for job, accounts in by_job.items()}
    return unattended.by_source(booked.jobs, in_transcripts)


def of_accounts(accounts: Mapping[Account, Tokens], price: Pricer) -> Spend:
    """Return the tokens and the cost of some of a ledger's accounts."""
    by_model: dict[str, Tokens] = defaultdict(Tokens)
    for account, used in accounts.items():
        by_model[account.model].add(used)
    return spend.total(price(model, used) for model, used in by_model.items())

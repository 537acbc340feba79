"""What tokens cost, for the agents that do not say: by `usage.weights`, else by genai-prices."""

import functools
import math
from collections.abc import Iterable
from typing import Any

from ratchet import config
from ratchet.usage import spend, tokens
from ratchet.usage.spend import Spend
from ratchet.usage.tokens import Tokens
from ratchet.vcs import checkout

# Some models charge more for a whole request once its prompt passes a size, such as 200,000 tokens.
_ORDINARY_PROMPT = 100_000


def of_responses(responses: Iterable[tuple[str, Tokens]]) -> Spend:
    """Price each response by itself, given its model and its tokens."""
    weights = _weights()
    return spend.total(_price(model, used, weights, requests=1) for model, used in responses)


def of_total(model: str | None, used: Tokens, weights: tokens.Weights | None = None) -> Spend:
    """Price the sum of an unknown number of responses, as if none had a very long prompt."""
    if not model:
        return Spend(used.total)
    requests = max(1, math.ceil(used.sent / _ORDINARY_PROMPT))
    if weights is None:
        weights = _weights()
    return _price(model, used, weights, requests=requests)


def is_known(model: str) -> bool:
    """Return whether a model has a price."""
    return of_total(model, Tokens(input=1)).cost is not None


def load() -> None:
    """Load the list prices now, so that a worker's first response is not priced late."""
    _list_price("claude", Tokens(input=1), 1)


def _weights() -> tokens.Weights:
    """Return the `usage.weights` in force where ratchet was started."""
    found = checkout.governing(".")
    repo = found.main if found else None
    return config.load(repo).usage.weights


def _price(model: str, used: Tokens, weights: tokens.Weights, *, requests: int) -> Spend:
    cost = tokens.cost(model, used, weights)
    if cost is None:
        cost = _list_price(model, used, requests)
    return Spend(used.total, cost)


def _list_price(model: str, used: Tokens, requests: int) -> float | None:
    """Return the cost by genai-prices' bundled data, or None if that lacks the model."""
    return _average_price(
        model,
        requests,
        input_tokens=math.ceil(used.sent / requests),
        cache_write_tokens=used.cache_write // requests,
        cache_write_1h_tokens=used.cache_write_1h // requests,
        cache_read_tokens=used.cache_read // requests,
        output_tokens=used.output / requests,
    )


@functools.lru_cache(maxsize=4096)  # A running worker's responses are priced at each reading.
def _average_price(model: str, requests: int, **average: Any) -> float | None:
    # Loading it takes about half a second. It fetches nothing unless it is asked to.
    import genai_prices

    try:
        usage = genai_prices.Usage(**average)
        return float(genai_prices.calc_price(usage, model).total_price * requests)
    except (LookupError, ValueError):
        return None

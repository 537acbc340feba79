"""List prices per million tokens, cached because the price list takes half a second to load."""

import msgspec

from ratchet import __version__, clock, home
from ratchet.usage import tokens
from ratchet.usage.costs import Pricer
from ratchet.usage.spend import Spend
from ratchet.usage.tokens import Tokens, Weights

_FILE = ("cache", "list-prices.json")
_REFRESH_SECONDS = 86400
_STALE_SECONDS = 7 * 86400
# A prompt of this size is under every model's threshold for a higher price.
_SAMPLE = 100_000
_SAMPLES = {
    "input": Tokens(input=_SAMPLE),
    "cache_write": Tokens(cache_write=_SAMPLE),
    "cache_write_1h": Tokens(cache_write=_SAMPLE, cache_write_1h=_SAMPLE),
    "cache_read": Tokens(cache_read=_SAMPLE),
    "output": Tokens(output=_SAMPLE),
}


class _Cache(msgspec.Struct):
    version: str
    at: float
    rates: dict[str, dict[str, float] | None]


class Rates:
    """Prices tokens as `worker/prices.py` does. `list_price` is asked only about a new model."""

    def __init__(self, weights: Weights, list_price: Pricer) -> None:
        self.weights = weights
        self._list_price = list_price
        self._cache = _read(_STALE_SECONDS)

    def has_weights(self, model: str) -> bool:
        return tokens.cost(model, Tokens(), self.weights) is not None

    def __call__(self, model: str, used: Tokens) -> Spend:
        cost = tokens.cost(model, used, self.weights)
        if cost is not None:
            return Spend(used.total, cost)
        known = self._cache.rates
        if model not in known:
            known[model] = _look_up(model, self._list_price)
        rates = known[model]
        if not rates:
            return Spend(used.total, None)
        return Spend(used.total, tokens.cost(model, used, {model: rates}))


def remember(models: set[str], list_price: Pricer) -> None:
    """Add these models to the cache, and bring it up to date once a day."""
    cache = _read(_REFRESH_SECONDS)
    missing = models.union(_read(None).rates) - cache.rates.keys()
    if missing:
        cache.rates |= {model: _look_up(model, list_price) for model in missing}
        home.write(*_FILE, data=msgspec.json.encode(cache))


def _read(max_age: float | None) -> _Cache:
    """Return the cache, or an empty one. With no `max_age`, any version's will do."""
    empty = _Cache(__version__, clock.now(), {})
    try:
        cache = msgspec.json.decode(home.read(*_FILE), type=_Cache)
    except ValueError:
        return empty
    if max_age is None:
        return cache
    if cache.version == __version__ and abs(clock.now() - cache.at) < max_age:
        return cache
    return empty


def _look_up(model: str, list_price: Pricer) -> dict[str, float] | None:
    rates = {}
    for kind, sample in _SAMPLES.items():
        cost = list_price(model, sample).cost
        if cost is None:
            return None
        rates[kind] = cost * 1e6 / _SAMPLE
    return rates

"""What tokens cost, for the agents that do not say."""

from ratchet import config
from ratchet.usage import tokens
from ratchet.vcs import checkout


def cost(model: str | None, used: tokens.Tokens) -> float | None:
    """By the `[usage.weights]` in force where ratchet was started. None if they lack the model."""
    found = checkout.governing(".")
    weights = config.load(found.main if found else None).usage.weights
    return tokens.cost(model, used, weights) if model else None

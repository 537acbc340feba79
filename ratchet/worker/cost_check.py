"""Finding out whether a host's cost can be counted, before anything is spent."""

from ratchet.worker import codex, prices


def model_of(host: str, named: str | None) -> str | None:
    """Return the model that a host will use, or None if the host has yet to choose it."""
    if host == "codex" and not named:
        return codex.configured_model()
    return named


def lacks_price(host: str, model: str | None) -> bool:
    """Return whether the host's use of this model is known to be uncountable."""
    # Claude Code prices its own responses, and also takes short names such as `sonnet`.
    if host in ("claude", "claude-code") or not model:
        return False
    return not prices.is_known(model)

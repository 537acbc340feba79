"""The api agent against what the Messages API really does: it streams, refuses and hangs up."""

import pytest

from ratchet import clock, worker
from ratchet.worker import Job, messages
from tests.hosts.claude import tool
from tests.hosts.scripted_model import ScriptedModel, refusal

WRITE = tool("write_file", summary="Renew", content="new\u2028line")
OVERLOADED = {"type": "error", "error": {"type": "overloaded_error", "message": "Overloaded"}}


class Faulty(ScriptedModel):
    """Each of `faults` alters one stream."""

    def __init__(self, scenario, faults):
        super().__init__(scenario)
        self.faults = list(faults)

    def answer(self, path, raw):
        events = super().answer(path, raw)
        return self.faults.pop(0)(events) if self.faults else events


def hang_up(events):
    raise ConnectionResetError


@pytest.fixture
def rewrite(scratch, monkeypatch):
    monkeypatch.setattr(messages, "_PAUSES", (0, 0, 0))
    monkeypatch.setenv("ANTHROPIC_API_KEY", "dummy")
    file = scratch / "a.md"
    file.write_text("old")

    def run(scenario, faults=(), model=None, **job):
        with Faulty(scenario, faults) as api:
            monkeypatch.setenv("ANTHROPIC_BASE_URL", api.url)
            agent = worker.choose("api", command=None, model=model, single_file=True)
            outcome = agent.run(Job("Go", str(scratch), 30, file="a.md", **job))
        assert file.read_text() == ("old" if outcome.error else "new\u2028line")
        return outcome, [request["body"] for request in api.requests]

    return run


def test_the_newest_models_are_not_forced_to_call_the_tool(rewrite):
    outcome, [sent] = rewrite([["I will.", WRITE]], model="claude-fable-5")
    assert (outcome.text, outcome.error, sent["stream"]) == ("Renew", None, True)


def test_a_reply_in_many_pieces_is_put_together(rewrite):
    def in_pieces(events):
        start, opening, whole, *rest = events
        deltas = [whole["delta"] | {"partial_json": c} for c in whole["delta"]["partial_json"]]
        return [start, {"type": "ping"}, opening, *(whole | {"delta": d} for d in deltas), *rest]

    assert rewrite([WRITE], [in_pieces])[0].text == "Renew"


def test_a_broken_reply_is_asked_for_again_and_counted(rewrite):
    faults = [hang_up, lambda events: events[:3], lambda events: [events[0], OVERLOADED]]
    outcome, _ = rewrite([WRITE] * 4, faults)
    assert (outcome.error, outcome.spend.tokens) == (None, 180)


def test_a_connection_that_always_drops_is_an_error(rewrite):
    outcome, sent = rewrite([WRITE] * 9, [lambda events: events[:3]] * 9)
    assert "connection" in outcome.error
    assert (len(sent), outcome.rate_limit) == (4, None)


def test_a_lasting_limit_is_left_to_the_loop(rewrite):
    outcome, [_] = rewrite([refusal(429, "rate_limit_error", "Slow", {"retry-after": "900"})])
    assert outcome.rate_limit.resets_at == pytest.approx(clock.now() + 900, abs=60)
    outcome, _ = rewrite([refusal(529, "overloaded_error", "Overloaded")] * 4)
    assert outcome.rate_limit.kind == "overload"


@pytest.mark.parametrize("status", [400, 429])
def test_no_credit_is_not_waited_for(rewrite, status):
    outcome, [_] = rewrite([refusal(status, "error", "Your credit balance is too low")])
    assert (outcome.rate_limit, "credit balance" in outcome.error) == (None, True)


def test_a_reply_may_be_only_as_long_as_the_spend_limit_allows(rewrite):
    _, [sent] = rewrite([WRITE], max_spend=0.01)
    assert sent["max_tokens"] == pytest.approx(2000, abs=1)  # At $5 for a million.

import json
import random
import re

from ratchet import clock
from ratchet.loops import runs
from ratchet.web import charts

WEIGHTS = "\n[usage.weights]\nown = { input = 2, cache_write = 0, cache_read = 0, output = 0 }\n"


def spend(repo, model, *, days_ago=0):
    """Write a response of 100,000 input tokens."""
    folder = repo.path.parent / ".claude" / "projects" / re.sub(r"\W|_", "-", str(repo.path))
    folder.mkdir(parents=True, exist_ok=True)
    message = {"id": f"{model}{days_ago}", "model": model, "usage": {"input_tokens": 100_000}}
    at = clock.stamp(clock.now() - days_ago * 86400)
    with (folder / "session.jsonl").open("a") as file:
        print(json.dumps({"type": "assistant", "timestamp": at, "message": message}), file=file)


def test_own_prices_are_exact_list_prices_are_estimates_and_no_price_is_tokens(repo, ui):
    assert "No usage in the last 7 days" in ui.get("/usage").text
    assert "7, 30 or 90 days" in ui.get("/usage", days="ever").text
    config = repo.path / "ratchet.toml"
    config.write_text(config.read_text() + WEIGHTS)
    for days_ago in (0, 2, 20):
        spend(repo, "own", days_ago=days_ago)
    week = ui.get("/usage").text
    assert "<dd>$0.40</dd>" in week
    assert week.count(": $0.20</title>") == 2
    assert "<dd>$0.60</dd>" in ui.get("/usage", days=30).text

    spend(repo, "claude-haiku-4-5")
    assert "<dd>≈$0.50</dd>" in ui.get("/usage").text

    spend(repo, "<b>homemade</b>")
    mixed = ui.get("/usage").text
    for words in ("<dd>≈$0.50+</dd>", "Tokens by day", "<b>100.0k tokens</b>", "&lt;b&gt;homemade"):
        assert words in mixed


def test_a_redraw_reads_only_what_a_transcript_has_gained(repo, ui):
    for days_ago in range(20):
        spend(repo, "homemade", days_ago=days_ago / 10)
    assert "<dd>2.0M</dd>" in ui.get("/usage").text
    # Only a reader that started again would see this change to the first line.
    (path,) = repo.path.parent.glob(".claude/projects/*/session.jsonl")
    path.write_text(path.read_text().replace("100000", "900000", 1))
    spend(repo, "another")
    assert "<dd>2.1M</dd>" in ui.get("/usage").text


def test_the_loops_and_the_herd_are_in_one_total_with_the_sessions(repo, ui):
    spend(repo, "claude-haiku-4-5")
    assert 'id="by-source"' not in ui.get("/usage").text
    run = runs.start(str(repo.path), "terminal", "torque", "src", {})
    run.note("call", purpose="plan", tokens=5, cost=2.0)
    page = ui.get("/usage").text
    for name, cost in [("In all", "2.10"), ("Sessions", "0.10"), ("Loops", "2.00")]:
        assert f"<dt>{name}</dt><dd>≈${cost}</dd>" in page


def test_an_axis_covers_any_range_in_a_few_steps():
    chance = random.Random(0)
    for _ in range(500):
        size = 10 ** chance.randint(-6, 9)
        low = chance.choice([0, chance.uniform(-size, size)])
        high = low + chance.choice([0, chance.uniform(0, size)])
        axis = charts.axis(low, high)
        assert 2 <= len(axis.ticks) <= 7
        assert 0 <= axis.y(high) <= axis.y(low) <= 100

"""Counting a host's spend from its printed lines. The real hosts are in tests/hosts/."""

import json
import subprocess
import sys

import pytest

from ratchet.usage import spend
from ratchet.usage.spend import Spend
from ratchet.usage.tokens import Tokens
from ratchet.worker import Job, metering, prices, program
from tests.support.run import ROOT

THREAD = {"type": "thread.started", "thread_id": "t1"}


@pytest.fixture
def weights(repo):
    """A dollar for each thousand input tokens, and two for each thousand of output."""
    row = "{ input = 1000, cache_write = 0, cache_read = 0, output = 2000 }"
    repo.write("ratchet.toml", f'[usage.weights]\n"gpt-5" = {row}\n"claude" = {row}\n')


def read(*lines, env=None, since=0, model=None):
    printed = [line if isinstance(line, bytes) else json.dumps(line).encode() for line in lines]
    return metering.read(printed, env=env or {}, since=since, model=model)


def assistant(name, output, model="claude-x", **more):
    usage = {"input_tokens": 10, "output_tokens": output}
    return {"type": "assistant", "message": {"id": name, "model": model, "usage": usage}, **more}


def rollout(scratch, name, session, *lines):
    """Write a rollout from (second, type, payload), and return the environment that finds it."""
    head = [(0, "session_meta", {"id": name, "session_id": session})]
    head += [(0, "turn_context", {"model": "gpt-5"})]
    records = [
        {"timestamp": f"1970-01-01T00:00:{second:02d}Z", "type": kind, "payload": payload}
        for second, kind, payload in [*head, *lines]
    ]
    path = scratch / "codex" / "sessions" / "2026" / "01" / "01" / f"rollout-{name}.jsonl"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(record) + "\n" for record in records) + '{"torn')
    return {"CODEX_HOME": str(scratch / "codex")}


def response(second, name):
    usage = {"input_tokens": 30, "cached_input_tokens": 20, "output_tokens": 5}
    return second, "token_usage_record", {"response_id": name, "usage": usage}


def test_a_sum_says_when_a_part_has_no_price():
    assert spend.total([]) == Spend(0, None, False)
    assert spend.total([Spend(1, 0.0), Spend(2, 0.5)]).whole_cost == 0.5
    mixed = spend.total([spend.total([Spend(1), Spend(2, 0.5)]), Spend(4, 0.25)])
    assert (mixed.tokens, mixed.dollars, mixed.whole_cost) == (7, 0.75, None)
    assert spend.of_records([{"kind": "pause"}, Spend(3, 1.0).as_record()]) == Spend(3, 1.0)


def test_list_prices_apply_where_there_are_no_weights(repo):
    used = Tokens(input=1000, cache_write=2000, cache_read=3000, output=4000, cache_write_1h=500)
    haiku = (1000 * 1 + 1500 * 1.25 + 500 * 2 + 3000 * 0.1 + 4000 * 5) / 1e6
    assert prices.of_responses([("claude-haiku-4-5", used)]).cost == pytest.approx(haiku)
    assert prices.of_responses([("no-such-model", used)]) == Spend(10000, None, True)


def test_weights_beat_list_prices(weights):
    assert prices.of_responses([("gpt-5", Tokens(input=1000))]).cost == 1


def test_a_total_is_not_priced_as_one_very_long_prompt(repo):
    one = prices.of_responses([("gpt-5.5", Tokens(input=1000))]).cost
    assert prices.of_total("gpt-5.5", Tokens(input=1_000_000)).cost == pytest.approx(1000 * one)
    assert prices.of_responses([("gpt-5.5", Tokens(input=1_000_000))]).cost > 1500 * one


def test_a_killed_claude_counts_each_response_once(weights):
    cut_emoji = assistant("b", 5, note="\ud83d")
    made_up = assistant("c", 5, model="<synthetic>")
    lines = [assistant("a", 1), assistant("a", 5), cut_emoji, made_up, b"\xff", b'{"type":"assi']
    assert read(*lines) == (Spend(30, pytest.approx(0.04)), "claude-x", 20, 10)


def test_claudes_own_total_stands_and_later_responses_are_added(weights):
    models = {"claude-y": {"inputTokens": 100, "outputTokens": 7}}
    result = {"type": "result", "total_cost_usd": 3.0, "modelUsage": models}
    assert read(assistant("a", 5), result).spend == Spend(107, 3.0)
    assert read([assistant("a", 5), result]).spend == Spend(107, 3.0)
    assert read(result, assistant("b", 5)).spend == Spend(122, pytest.approx(3.02))


def test_codex_counts_this_runs_responses_and_its_subagents(weights, scratch):
    rollout(scratch, "t1", "t1", response(1, "earlier"), response(20, "a"))
    rollout(scratch, "child", "t1", response(20, "a"), response(21, "b"))
    env = rollout(scratch, "other", "other", response(22, "c"))
    assert read(THREAD, env=env, since=10) == (Spend(70, pytest.approx(0.04)), "gpt-5", 60, 10)


def test_an_older_codex_repeats_its_totals(weights, scratch):
    def count(total):
        info = {"total_token_usage": {"input_tokens": total}}
        return 1, "event_msg", {"info": info | {"last_token_usage": {"input_tokens": 10}}}

    env = rollout(scratch, "t1", "t1", count(10), count(10), count(20))
    assert read(THREAD, env=env).spend.tokens == 20


def test_codex_without_a_rollout_needs_a_named_model(weights):
    done = {"type": "turn.completed", "usage": {"input_tokens": 1000}}
    assert read(THREAD, done).spend == Spend(1000, None)
    assert read(THREAD, done, model="gpt-5").spend == Spend(1000, 1.0)
    assert read(THREAD, b"plain words", b"[]", {"type": "result", "total_cost_usd": "x"}) is None


def test_the_price_list_is_loaded_only_to_price_something():
    modules = "ratchet.cli.delivery.herd, ratchet.loops.runs, ratchet.cli.insight.usage"
    code = f"import sys, {modules}; print('genai_prices' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT) == b"False\n"


def test_a_running_host_is_counted_as_it_prints(weights):
    meter = metering.Meter(env={}, since=0)
    line = json.dumps(assistant("a", 495)).encode() + b"\n"
    meter.feed(line[:30])
    assert meter.reading() is None
    meter.feed(line[30:] + line.replace(b'"a"', b'"b"').rstrip())
    assert meter.reading().spend.cost == 1
    assert meter.last_reading().spend.cost == 2


def test_a_running_host_is_counted_as_its_transcript_grows(weights, scratch):
    env = rollout(scratch, "t1", "t1", response(1, "a"))
    meter = metering.Meter(env=env, since=0)
    meter.add_line(json.dumps(THREAD).encode())
    assert meter.reading().tokens_out == 5
    rollout(scratch, "t1", "t1", response(1, "a"), response(2, "b"))
    assert meter.reading().tokens_out == 10


def test_a_host_is_stopped_at_its_limit(weights, repo):
    argv = ["sh", "-c", 'echo "$0"; sleep 600', json.dumps(assistant("a", 495))]
    job = Job("", str(repo.path), timeout=120, max_spend=0.5)
    result, outcome = program.run_host(argv, job, None)
    assert program.failure("claude", job, result) == "claude was stopped at the spend limit"
    assert outcome.spend.cost == 1

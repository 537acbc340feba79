import json
import os

import pytest

from ratchet.usage import records, scanner, workers
from tests.support.board import START, at, start
from tests.support.run import ok
from tests.support.transcript import progress, prompt, response, unfinished, usage, write
from tests.usage.reading import report, spent


def line(record):
    return json.dumps(record).encode() + b"\n"


def test_each_kind_of_token_is_kept_apart():
    write("s", response("a", 1, usage(1, 20, 300, 4000)), response("b", 2, usage(1, None, 0, 1)))
    totals = {"input": 2, "cache_write": 20, "cache_read": 300, "output": 4001}
    assert report()["totals"] == totals


def test_only_an_assistant_records_own_usage_counts():
    write(
        "s",
        response("a", 1, 1),
        prompt(2, toolUseResult={"usage": usage(output=10)}),
        response("b", 3, 100, type="user"),
        {"type": "progress", "data": {"message": response("c", 4, 1000, type="user")}},
        {"type": "progress", "data": {"message": "Still running."}},
        {"type": "notice", "message": "text, where others have a table", "version": 2},
    )
    found = report()
    assert (found["tokens"], found["skipped"], found["partial"]) == (1, 0, 0)


def test_synthetic_messages_are_left_out():
    made_up = {"model": "<synthetic>"}
    write("s", response("a", 1, 1), response("b", 2, 10, **made_up))
    write("s", response("c", 3, None, **made_up))
    assert spent("model") == {"claude-opus": 1}
    assert report()["partial"] == 0


@pytest.mark.parametrize("outputs", [(1, 5, 9), (9, 5, 1), (1, 9, 9)])
def test_a_response_counts_once_at_its_largest(outputs):
    write("s", *(response("a", 1, usage(input=100, output=output)) for output in outputs))
    assert report()["tokens"] == 109


@pytest.mark.parametrize(("parent", "fork"), [("a", "b"), ("b", "a")])
@pytest.mark.parametrize("clue", ["marked", "opened later", "registered later", "stamped later"])
def test_a_forks_copy_stays_with_the_session_that_made_it(parent, fork, clue):
    mark = {"requestSessionId": parent} if clue == "marked" else {}
    opening = [prompt(5)] if clue == "opened later" else []
    if clue == "registered later":
        start(fork, env=at(5))
    copy = response("old", 5 if clue == "stamped later" else 1, 12, **mark)
    write(fork, *opening, prompt(0), copy, response("new", 6, 100))
    write(parent, prompt(0), response("old", 1, 10))
    assert spent("session") == {parent: 12, fork: 100}


@pytest.mark.parametrize("holder", ["a", "z"])
def test_a_side_questions_copy_has_a_new_request_id(holder):
    write("m", response("old", 1, 10))
    write(holder, response("old", 1, 10, requestId="new"), response("own", 2, 1), agent="aside")
    assert spent("role") == {"orchestrator": 10, "subagent": 1}


def test_an_id_with_another_request_id_is_another_response():
    write("s", response("a", 1, 1), *[response("a", 2, 10, requestId="other")] * 2)
    assert report()["tokens"] == 11


def test_without_a_request_id_an_id_holds_within_one_session():
    write("s", *[response("a", 1, 1, requestId=None)] * 2)
    write("t", *[response("a", 1, 10, requestId=None)] * 2)
    assert spent("session") == {"s": 1, "t": 10}


def test_a_subagents_response_counts_once_from_progress_records_and_its_own_file():
    relayed = [progress("x", unfinished(response("a", 1, 1))), progress("x", response("b", 2, 10))]
    write("s", response("own", 1, 1000), *relayed)
    assert spent("role") == {"orchestrator": 1000, "subagent": 11}
    assert report()["partial"] == 1
    write("s", response("a", 1, 100), response("b", 2, 10), agent="x", role="Plan")
    assert spent("role") == {"orchestrator": 1000, "Plan": 110}
    assert report()["partial"] == 0


@pytest.mark.parametrize(
    "made",
    [
        lambda n: response("a", n, usage(input=5, output=5)),
        lambda n: response("a", n, usage(input=n, output=10 - n), tool="Read"),
        lambda n: response("a", n, usage(input=5, output=5), tool="Read", apiBlockIndex=0),
    ],
    ids=["same usage", "growing prompt", "numbered blocks"],
)
def test_a_gateway_that_reuses_one_id_has_each_response_counted(made):
    records = [made(n) | {"requestId": None} for n in range(1, 6)]
    write("s", *records)
    write("fork", prompt(9), *records)
    assert spent("session") == {"s": 50}


def test_without_a_request_id_the_blocks_of_one_response_still_count_once():
    def block(minutes, output, **options):
        return response("a", minutes, usage(input=100, output=output), requestId=None, **options)

    calls = [block(1.1, 9, tool="Read"), prompt(1.2), block(1.3, 9, tool="Read")]
    write("s", unfinished(block(1, 1)), *calls)
    write("s", progress("x", block(2.1, 7, tool="Read")))
    write("s", block(2, 7), block(2.1, 7, tool="Read"), agent="x")
    assert spent("role") == {"orchestrator": 109, "subagent": 107}


def test_a_response_with_no_final_usage_is_partial_and_its_tokens_count():
    write("s", unfinished(response("a", 1, 1)), response("a", 1, 10))
    write("s", *[unfinished(response("cut off", 2, usage(input=100, output=1)))] * 2)
    assert (report()["tokens"], report()["partial"]) == (111, 1)
    assert ok("usage").out.splitlines()[-1] == "skipped 0 · partial 1 · Claude Code 2.1.328"


def test_an_advisor_is_added_once_under_its_own_model():
    steps = [
        usage(output=10, type="message"),
        usage(input=200, output=100, type="advisor_message", model="claude-advisor"),
    ]
    write("s", response("a", 1, 10), *[response("a", 1, usage(output=10, iterations=steps))] * 2)
    assert spent("model") == {"claude-advisor": 300, "claude-opus": 10}


def test_subagents_are_found_at_any_depth():
    write("s", response("a", 1, 1), agent="x", role="Explore")
    write("s", response("b", 1, 10), agent="y", role="Plan", below="subagents/workflows/w1")
    write("s", response("c", 1, 100), agent="z", below="tool-results")
    assert spent("role") == {"Explore": 1, "Plan": 10}
    assert spent("session") == {"s": 11}


def test_a_damaged_meta_file_falls_back_on_the_record():
    path = write("s", response("a", 1, 1, attributionAgent="Plan"), agent="x")
    path.with_suffix(".meta.json").write_bytes(b"[\xff")
    assert spent("role") == {"Plan": 1}


def test_compaction_is_left_out():
    boundary = {"type": "system", "compactMetadata": {"preTokens": 900, "postTokens": 90}}
    summed = {"type": "cost-state", "modelUsage": {"claude-opus": {"outputTokens": 51}}}
    write("s", response("a", 1, 1), boundary, prompt(2, isCompactSummary=True), summed)
    assert report()["tokens"] == 1


@pytest.mark.parametrize(
    "bad",
    [
        line(response("torn", 1, 100))[:-30] + b"\n",
        line(prompt(1))[:-9] + b"\n",
        b"\xff\xfe\0\x80\n",
        b"{not json}\n",
        b"[1]\n",
        b'{"a":' + b"[" * 100_000 + b"\n",
        line(response("text", 1, usage(output="many"))),
        line(response("negative", 1, -5)),
        line(response("endless", 1, 10**400)),
    ],
    ids=lambda bad: repr(bad[-20:]),
)
def test_a_bad_line_is_skipped_and_the_rest_counts(bad):
    write("s", response("a", 1, 1), bad, b"\n", response("b", 2, 10))
    found = report()
    assert (found["tokens"], found["skipped"], found["partial"]) == (11, 1, 0)


@pytest.mark.parametrize("buffer_bytes", [2, 100, 450, 1000, 5000])
def test_no_line_is_lost_where_the_buffer_ends(monkeypatch, buffer_bytes):
    monkeypatch.setattr(records, "BUFFER_BYTES", buffer_bytes)
    for n in range(40):
        write("s", response(n, 1, 1, text="x" * 7 * n), b"torn\n" if n % 8 == 0 else b"")
    found = report()
    assert (found["tokens"], found["skipped"]) == (40, 5)


def test_a_huge_line_is_read_up_to_a_limit_and_skipped_past_it():
    write(
        "s",
        response("big", 1, 1, text="x" * 5_000_000),
        response("too big", 2, 100, text="x" * (records.MAX_LINE_BYTES + 1_000_000)),
        response("after", 3, 10),
    )
    found = report()
    assert (found["tokens"], found["skipped"]) == (11, 1)


@pytest.mark.parametrize(
    "odd",
    [
        line(response("a", 1, 7, text="cut \ud83d", model="m\ud83d")),
        line(response("a", 1, 7, text="cut \ud83d")),
        line(response("a", 1, 7, text="caf#")).replace(b"#", b"\xe9"),
        line(response("a", 1, 7, cwd=None, version="#")).replace(b"#", b"\xe9"),
        b"\xef\xbb\xbf" + line(response("a", 1, 7)).replace(b"\n", b"\r\n"),
        line(response("a", 1, 7)).rstrip(),
        line(response("a", 1, 7, timestamp="yesterday")),
        line({"type": "assistant", "message": {"usage": usage(output=7)}}),
    ],
    ids=range(8),
)
def test_an_odd_but_whole_response_counts(odd):
    write("s", odd)
    found = report()
    assert (found["tokens"], found["skipped"]) == (7, 0)


def test_the_last_line_names_damage_only_if_there_is_any():
    write("s", response("a", 1, 1))
    assert "skipped" not in ok("usage").out
    write("s", response("b", 2, None), response("c", 3, {}), b'{"type":"assis')
    assert ok("usage").out.splitlines()[-1] == "skipped 1 · partial 2 · Claude Code 2.1.328"


def test_a_file_that_cannot_be_read_is_named(monkeypatch):
    path = write("s", response("a", 1, 1))

    def refuse(*args, **options):  # Permissions do not stop root.
        raise PermissionError

    monkeypatch.setattr(scanner, "open", refuse, raising=False)
    assert f"1 transcript could not be read, such as {path}" in ok("usage").out


def test_several_processes_count_as_one_does(monkeypatch):
    advice = [usage(input=3, type="advisor_message", model="claude-advisor")]
    for n in range(20):
        write(
            f"s{n}", response("shared", 1, n), response(n, 2, usage(n, iterations=advice)), b"?\n"
        )
        write(f"s{n}", response(f"sub{n}", 3, 5), agent="x", role="cut \ud83d")
    alone = [report("--by", field) for field in ("session", "role")]
    monkeypatch.setattr(workers, "MIN_BYTES", 0)
    assert [report("--by", field) for field in ("session", "role")] == alone
    assert (alone[0]["tokens"], alone[0]["skipped"]) == (19 + 190 + 60 + 100, 20)


def test_the_files_of_a_worker_that_dies_are_still_counted(monkeypatch):
    for n in range(4):
        write(f"s{n}", response(n, 1, 10**n))
    parent, read = os.getpid(), workers.read

    def die_on_the_third(part):
        if os.getpid() != parent and part.path.endswith("s2.jsonl"):
            os._exit(1)
        return read(part)

    monkeypatch.setattr(workers, "MIN_BYTES", 0)
    monkeypatch.setattr(workers, "read", die_on_the_third)
    assert report()["tokens"] == 1111


def test_the_window_leaves_out_old_responses_and_opens_no_old_file():
    day = 24 * 60
    write("s", response("old", -10 * day, 10), response("new", 1, 1))
    path = write("stale", response("older", -20 * day, 100), b"torn\n")
    os.utime(path, (START.timestamp() - 20 * day * 60,) * 2)
    assert (report()["tokens"], report()["skipped"]) == (1, 0)
    assert report("--since", "2026-01-15")["tokens"] == 11
    assert (report("--since", "30d")["tokens"], report("--since", "30d")["skipped"]) == (111, 1)

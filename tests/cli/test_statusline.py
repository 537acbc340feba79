import json

import pytest

from tests.support.board import claimed
from tests.support.plugin import files_under
from tests.support.repo import Repo
from tests.support.run import ok, payload, ratchet_process

GAUGE = "ctx ███████░░░ 72% · 720k/1M"
COMPACTED = {"type": "system", "subtype": "compact_boundary"}


def line(**fields):
    ran = ok("statusline", stdin=json.dumps(payload("statusLine", **{"session_id": "a"} | fields)))
    assert (ran.out.count("\n"), ran.err) == (1, "")
    return ran.out.strip()


def asked(prompt_id):
    return {"promptId": prompt_id, "type": "user"}


def answered(tokens):
    usage = {"input_tokens": tokens // 2, "cache_read_input_tokens": tokens // 2}
    return {"message": {"usage": usage | {"output_tokens": 999}}, "type": "assistant"}


# hooks/meter/line.test.ts holds the module to the same rows.
@pytest.mark.parametrize(
    ("tokens", "window", "drawn"),
    [
        (84_000, 200_000, "████░░░░░░ 42% · 84k/200k"),
        (0, 1_000_000, "░░░░░░░░░░ --% · --/1M"),
        (950, 200_000, "░░░░░░░░░░ 0% · 950/200k"),
        (1250, 10_000, "█░░░░░░░░░ 13% · 1.3k/10k"),
        (50_000, 200_000, "███░░░░░░░ 25% · 50k/200k"),
        (999_500, 2_500_000, "████░░░░░░ 40% · 1M/2.5M"),
        (230_000, 200_000, "██████████ 115% · 230k/200k"),
    ],
)
def test_the_gauge(tokens, window, drawn):
    context = {"total_input_tokens": tokens, "context_window_size": window}
    assert line(context_window=context) == f"ctx {drawn}"


@pytest.mark.parametrize(
    ("records", "move"),
    [
        ([asked("1"), answered(700_000), asked("2"), answered(710_000), asked("2")], "+20k"),
        ([asked("1"), answered(730_000)], "-9.7k"),
        ([asked("1"), answered(700_000), answered(0), {"type": "assistant"}, asked("2")], "+20k"),
        ([asked("2"), answered(700_000), asked("2")], None),
        ([asked("1"), answered(900_000), COMPACTED, asked("2")], None),
        ([asked("1"), answered(900_000), asked("2"), COMPACTED, asked("2")], None),
        ([], None),
    ],
)
def test_how_far_the_turn_moved_it(scratch, records, move):
    transcript = scratch / "session.jsonl"
    transcript.write_text("".join(json.dumps(r, separators=(",", ":")) + "\n" for r in records))
    expected = f"{GAUGE} · {move} last turn" if move else GAUGE
    assert line(transcript_path=str(transcript), prompt_id="2") == expected


def test_the_held_task_is_the_latest_claim_that_is_not_blocked(repo):
    claimed("a", "-c", "lexer", "-c", "escapes")
    ok("task", "check", 1, 1, "--session", "a")
    claimed("b", title="Another session's")
    claimed("a", title="Later")
    assert line() == f"{GAUGE} · T-0003 Later"
    ok("task", "status", 3, "blocked", "--why", "no access", "--session", "a")
    assert line(cwd=repo.worktree("linked").path) == f"{GAUGE} · T-0001 Port the parser (1/2)"
    assert line(session_id="c") == GAUGE


def test_it_creates_nothing_and_reads_no_board_without_an_opt_in(repo, scratch):
    other = Repo.create(scratch / "home" / "other", {"README.md": ""})
    before = files_under(scratch)
    assert {line(cwd=folder) for folder in (repo.path, other.path, scratch)} == {GAUGE}
    assert files_under(scratch) == before

    claimed("a")
    (repo.path / "ratchet.toml").unlink()
    assert line() == GAUGE


def test_a_damaged_board_leaves_the_gauge(repo, state):
    state.mkdir()
    (state / "ratchet.db").write_text("not a database" * 100)
    assert line() == f"{GAUGE} · board unreadable: run `ratchet doctor`"


@pytest.mark.parametrize(
    "sent",
    [
        b"",
        b"\xff{",
        b"[]",
        b"[" * 100_000,
        b'{"context_window": 3, "session_id": []}',
        b'{"context_window": {"context_window_size": "wide"}, "session_id": "a", "cwd": "\\u0000"}',
    ],
    ids=lambda sent: repr(sent[:20]),
)
def test_bad_input_gets_one_line_and_exit_0(sent):
    ran = ok("statusline", stdin=sent)
    assert ran.out.startswith("ctx: no figures.")
    assert (ran.out.count("\n"), ran.err) == (1, "")


def test_as_a_process_it_prints_utf_8_in_any_locale(repo):
    sent = json.dumps(payload("statusLine")).encode("utf-16")
    ran = ratchet_process("statusline", stdin=sent, env={"LANG": "C"})
    assert (ran.code, ran.out) == (0, f"{GAUGE}\n")

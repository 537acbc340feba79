import shutil

import pytest

from ratchet.usage.tokens import short
from tests.support.board import at, claimed, fire, refused, task
from tests.support.run import ok
from tests.support.transcript import response, usage, write
from tests.usage.reading import report

M = 1_000_000
PRICES = "input = 3, cache_write = 4, cache_read = 0.5, output = 15"


@pytest.fixture
def weights(state):
    def set_to(*lines):
        state.mkdir(exist_ok=True)
        (state / "config.toml").write_text("\n".join(["[usage.weights]", *lines]))

    return set_to


@pytest.fixture
def work(weights):
    claimed("s", env=at(2))
    ok("task", "status", 1, "review", "--session", "s", env=at(4))
    write("s", response("a", 1, 1200), response("b", 3, usage(M, 0, M // 2, 0)))
    write("s", response("c", 5, usage(0, 0, M, 0), model="claude-haiku"), agent="x", role="reader")
    weights(f'"claude" = {{ {PRICES} }}')


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def test_the_list(work):
    assert ok("usage").out.splitlines() == [
        "task        status  rounds  tokens  title            cost",
        "T-0001      review  1       2.5M    Port the parser  $3.75",
        "unassigned                  1.2k                     $0.02",
        "total                       2.5M                     $3.77",
    ]


def test_one_task(work):
    assert ok("usage", "t-1").out.splitlines() == [
        "T-0001  review  Port the parser",
        "role          model         input  cache write  cache read  output  tokens  cost",
        "orchestrator  claude-opus   1.0M   0            500.0k      0       1.5M    $3.25",
        "reader        claude-haiku  0      0            1.0M        0       1.0M    $0.50",
        "total                       1.0M   0            1.5M        0       2.5M    $3.75",
        "orientation: 1.2k",
        "review rounds: 1 · round 1 1.5M · since then 1.0M",
        "orchestrator share: 60%",
        "cache efficiency: 60%",
        "cost: $3.75",
    ]


@pytest.mark.parametrize("field", ["task", "role", "model", "session"])
def test_every_grouping_adds_up_to_the_same_totals(work, field):
    found = report("--by", field)
    totals = {"input": M, "cache_write": 0, "cache_read": 1_500_000, "output": 1200}
    assert found["totals"] == totals
    assert {kind: sum(row[kind] for row in found["rows"]) for kind in totals} == totals
    text = ok("usage", "--by", field).out
    assert text.startswith(field)
    assert ("rounds per task: 1.0\norientation per session: 1.2k" in text) == (field == "role")


def test_a_note_holds_the_summary_and_is_not_a_handoff(work):
    assert ok("usage", 1, "--note", "--session", "s").out.endswith("T-0001 note recorded\n")
    note = task()["events"][-1]
    assert (note["kind"], note["session"]) == ("note", "s")
    assert note["data"]["text"].startswith("usage: 2.5M tokens (orchestrator claude-opus 1.5M, ")
    assert note["data"]["text"].endswith("; cost: $3.75")
    assert note["data"]["automatic"]


def test_nothing_is_written_on_the_first_day(scratch):
    write("s", response("a", 1, 5))
    before = contents(scratch)
    assert report()["tokens"] == 5
    assert "no task T-0001" in refused("usage", 1)
    assert contents(scratch) == before


def test_nothing_is_written_beside_a_board(work, scratch):
    fire("SubagentStart", "s")
    before = contents(scratch)
    for args in ([], [1], ["--by", "role"]):
        ok("usage", *args)
    assert contents(scratch) == before


def test_the_longest_prefix_sets_the_price(weights):
    cheap = PRICES.replace("15", "1")
    weights(f'"claude" = {{ {cheap} }}', f'"claude-op" = {{ {PRICES} }}', f'"c" = {{ {cheap} }}')
    write("s", response("a", 1, usage(M, 2 * M, 4 * M, 8 * M)))
    assert report()["cost"] == 3 + 8 + 2 + 120


def test_a_number_with_an_unpriced_model_has_no_cost(work, weights):
    weights(f'"claude-opus" = {{ {PRICES} }}')
    found = report()
    assert [found["cost"], *(row["cost"] for row in found["rows"])] == [None, None, 0.018]
    weights()
    assert "cost" not in ok("usage").out + ok("usage", 1).out


@pytest.mark.parametrize(("extra", "cost"), [("", 4 + 2 * 6), (", cache_write_1h = 10", 4 + 20)])
def test_one_hour_cache_writes_have_their_own_price(weights, extra, cost):
    weights(f'"claude" = {{ {PRICES}{extra} }}')
    split = {"ephemeral_5m_input_tokens": M, "ephemeral_1h_input_tokens": 2 * M}
    write("s", response("a", 1, usage(cache_write=3 * M, cache_creation=split)))
    assert (report()["cost"], report()["tokens"]) == (cost, 3 * M)


@pytest.mark.parametrize(
    "row",
    ["3", "{ input = 3 }", f"{{ {PRICES}, inptu = 1 }}", f"{{ {PRICES}, cache_write_1h = -1 }}"],
)
def test_wrong_weights_are_named_and_tokens_still_show(work, weights, row):
    weights(f'"claude" = {row}')
    ran = ok("usage", "--json")
    assert (ran.json["cost"], ran.json["tokens"]) == (None, 2_501_200)
    assert ran.err.count("\n") == 1
    assert "usage.weights is ignored. Make it four prices for each model" in ran.err


def test_where_transcripts_are_looked_for(scratch):
    projects = write("s", response("a", 1, 5)).parents[1]
    shutil.move(projects, scratch / "projects")
    assert ok("usage").out.startswith(f"No usage since 2026-01-25 in {projects}. ")
    assert report(env={"CLAUDE_CONFIG_DIR": str(scratch)})["tokens"] == 5
    both = {"CLAUDE_CONFIG_DIR": "nowhere", "RATCHET_CLAUDE_PROJECTS": f"{scratch}/projects/"}
    assert report(env=both)["tokens"] == 5


def test_a_transcripts_text_cannot_forge_a_line():
    write("s", response("a", 1, 5, model="m\ntotal\x1b[2J"))
    assert ok("usage", "--by", "model").out.splitlines()[1].startswith("m total\\x1b[2J")


@pytest.mark.parametrize(
    ("args", "code", "said"),
    [
        (["--note"], 2, "needs a task's ID"),
        ([1, "--by", "role"], 2, "not both"),
        (["--by", "week"], 2, "'session'"),
        (["--since", "soon"], 2, "is not a period or a date"),
        (["parser"], 2, "is not a task id"),
        ([9], 1, "no task T-0009"),
    ],
)
def test_bad_arguments_get_one_line(work, args, code, said):
    assert said in refused("usage", *args, code=code)


@pytest.mark.parametrize("since", ["0001-01-01", "9999-12-31", "99999999999999w"])
def test_an_extreme_window_is_no_error(work, since):
    assert ok("usage", "--since", since).out.startswith(("task", "No usage"))


def test_short_numbers():
    numbers = (0, 999, 1000, 1234, 999_949, 999_950, 2_500_000, 3 * 10**9, 10**13)
    assert " ".join(map(short, numbers)) == "0 999 1.0k 1.2k 999.9k 1.0M 2.5M 3.0B 10000.0B"

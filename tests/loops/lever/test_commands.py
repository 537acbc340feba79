"""The lever's commands, with scripted shell agents. The lever holds its own score."""

import json
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tests.support.run import ROOT, ok, ratchet

FOLDER = Path("ratchet/default")
LEVER = Path("lever.txt")
RATCHET = f"PYTHONPATH='{ROOT}' '{sys.executable}' -m ratchet"


@pytest.fixture(autouse=True)
def project(scratch, monkeypatch):
    """A folder with no git."""
    (scratch / "project").mkdir()
    monkeypatch.chdir(scratch / "project")


def set_up(*flags, scorer="tail -1 lever.txt"):
    LEVER.write_text("1\n")
    return ok("lever", "init", "--goal", "Climb", "--lever", LEVER, "--scorer", scorer, *flags)


def agent(*steps):
    """Flags for an agent that takes one step a call, and keeps its prompts in ~/prompt-N."""
    cases = "".join(f"{n}) {step};;\n" for n, step in enumerate(steps, 1))
    Path.home().joinpath("calls").write_text("")
    count = "echo >> ~/calls; n=$(($(wc -l < ~/calls))); cat > ~/prompt-$n"
    return "-n", len(steps), "--agent-command", f"{count}; case $n in {cases} esac; echo step $n"


def statuses():
    return [
        json.loads(line)["status"] for line in (FOLDER / "progress.log").read_text().splitlines()
    ]


def test_a_climb_its_snapshots_and_a_second_run():
    Path("tips.md").write_text("Go upward")
    set_up("--context", "tips.md")
    ran = ok("start", *agent("echo 3 > lever.txt", "echo 2 > lever.txt", "printf 5 > lever.txt"))
    assert "stopped: finished\n3 iterations: 2 kept, 1 discarded\nwatermark 5.0000" in ran.out
    assert LEVER.read_text() == (FOLDER / "best/lever.txt").read_text() == "5"
    assert sorted(path.name for path in FOLDER.glob("snapshots/*")) == ["0", "1", "3"]
    assert "-1\n+5\n\\ No newline" in ok("diff", 0, 3).out
    assert "Choose one of: 0, 1, 3" in ratchet("show", 2).err
    assert ok("watch", "--once").out.count("●") == 3
    assert "- step 3 (iteration 3: kept, +2)" in ok("learnings").out

    LEVER.write_text("mine")
    ok("checkout", 1)
    assert (LEVER.read_text(), (FOLDER / "watermark.txt").read_text()) == ("3\n", "3\n")
    assert [path.read_text() for path in FOLDER.glob("saved/*/lever.txt")] == ["mine"]

    (FOLDER / "watermark.txt").write_text("99\n")
    ok("lever", "start", *agent("echo 4 > lever.txt"))
    assert ok("show", 4).out == "4\n"
    prompt = Path.home().joinpath("prompt-1").read_text()
    assert "Go upward" in prompt
    assert "## What Works" in prompt
    assert "4 iterations: 3 kept" in ok("log", "--name", "default").out
    assert "| 4 | kept | 4.0000 |" in ok("log", "--raw").out
    assert [each["number"] for each in ok("log", "--json").json["attempts"]] == [4]
    assert ok("learnings", "--json").json == {"learnings": ok("learnings").out.strip()}


def test_what_is_not_kept():
    set_up("--constraint", "max-tokens: 5", "--constraint", "check: ! grep -q 77 lever.txt")
    steps = {
        "echo 'echo 9' > ratchet/default/scorer.sh": "off limits",
        "echo 3 tests failed > lever.txt": "ended with `3 tests failed`",
        "echo NaN > lever.txt": "ended with `NaN`",
        "echo Infinity > lever.txt": "ended with `Infinity`",
        "seq 50 > lever.txt": "max-tokens",
        "echo 77 > lever.txt": "exited 1",
        "rm lever.txt": "it removed",
    }
    out = ok("start", "--max-stale", 0, *agent(*steps)).out
    assert all(said in out for said in steps.values()), out
    assert statuses() == ["discarded", *["error"] * 3, *["discarded"] * 3]
    assert LEVER.read_text() == "1\n"


def test_a_hung_scorer_is_ended_with_its_children():
    set_up(scorer="if grep -q 2 lever.txt; then sleep 60 & echo $! > ~/child; wait; fi; echo 1")
    assert "timed out" in ok("start", "--judge-timeout", 1, *agent("echo 2 > lever.txt")).out
    child = Path.home().joinpath("child").read_text().strip()
    for _ in range(100):
        state = subprocess.run(["ps", "-o", "stat=", "-p", child], capture_output=True).stdout
        if state.strip()[:1] in (b"", b"Z"):
            return
        time.sleep(0.05)
    pytest.fail("the scorer's child lives on")


def test_resume_after_a_pause_and_after_a_kill():
    set_up()
    pause = f"(cd {Path.cwd()} && {RATCHET} pause); echo 2 > lever.txt"
    flags = agent(pause, "true", "kill -9 $PPID", "echo 3 > lever.txt", "echo 4 > lever.txt")
    assert "stopped: paused" in ok("start", *flags, "-n", 3).out  # Its second call is to learn.
    assert subprocess.run(f"{RATCHET} resume", shell=True, capture_output=True).returncode
    assert LEVER.read_text() == "2\n"
    assert "crashed" in ok("watch", "--once").out
    assert "not running" in ratchet("pause").err
    resumed = ok("resume", "--json").json
    assert (resumed["state"], resumed["landed"], resumed["watermark"]) == ("finished", 3, 4)
    assert (statuses(), LEVER.read_text()) == (["kept"] * 3, "4\n")
    assert ratchet("resume").code == 3


def test_an_edit_during_a_run_is_left_alone_and_then_rescored(repo):
    repo.commit({"lever.txt": "0\n", ".gitattributes": "* text=auto\n"})
    set_up()
    ran = ok("start", *agent(f"echo 7 > {LEVER.resolve()}; echo 2 > lever.txt", "true"))
    assert LEVER.read_text() == "7\n"
    assert Path(ran.out.split("The result is in ")[1].splitlines()[0]).read_text() == "2\n"
    ran = ok("start", *agent("echo 5 > lever.txt", r"printf '8\r\n' > lever.txt"))
    assert "7.0000 (rescored, as the lever was edited by hand)" in ran.out
    assert (statuses(), LEVER.read_bytes()) == (["kept", "discarded", "kept"], b"8\r\n")
    assert "run: lever default · finished\n  2 iterations · 1 kept" in ok("status").out
    assert repo.git("status", "--porcelain").split() == ["M", "lever.txt", "??", "ratchet/"]


def test_changed_data_needs_a_rebaseline_and_the_holdout_is_hidden():
    Path("eval.sh").write_text("echo 1")
    set_up(scorer="sh eval.sh 2> errors.log")
    ok("start", *agent("true"))
    Path("errors.log").write_text("its output, not its data")
    assert "other files changed" in ok("start", *agent("true")).out
    Path("eval.sh").write_text("cat lever.txt")
    refused = ratchet("start", *agent("true"))
    assert (refused.code, "--rebaseline" in refused.err) == (3, True)
    (FOLDER / "holdout.sh").write_bytes(b"\xef\xbb\xbfecho -$(cat lever.txt)\r\n")
    step = "git ls-files | grep -q holdout || echo 2 > lever.txt"
    out = ok("start", "--rebaseline", *agent(step)).out
    assert "holdout disagrees: original -1.0000, best -2.0000" in out


def test_a_noisy_scorer_keeps_only_a_clear_gain():
    set_up(scorer="echo >> ~/n; echo $(($(cat lever.txt) + $(wc -l < ~/n) % 3 * 4))")
    out = ok("start", *agent("echo 6 > lever.txt", "echo 50 > lever.txt")).out
    assert "may be noise" in out
    assert statuses() == ["discarded", "kept"]


def test_questions_mark_pairs_and_a_command_classifies_them():
    LEVER.write_text("x\n")
    Path("pairs.csv").write_text("a;b\nx;X\ny;Y\nz;Z\n")
    command = 'grep -q "$1" "$LEVER" && echo match || echo no match'
    answers = f"labeled\nMatch\ngone\nlever.txt\n\n\n{command}\npairs.csv\nm\nm\ns\n"
    assert "only 2 marked pairs" in ok("init", "--name", "default", stdin=answers).err
    out = ok("start", "--samples", 1, *agent("echo y >> lever.txt")).out
    assert "watermark 1.0000 (+0.5000" in out
    refused = ratchet("lever", "init", "--goal", "g", "--lever", LEVER, "--scorer", "true")
    assert (refused.code, "--force" in refused.err) == (1, True)


def test_the_agent_classifies_and_rates():
    assert "drift" in set_up("--scorer-type", "llm-judge", scorer="Be high").err
    judge = "grep -q '^Be high' && echo 'Rating: 0.25'"
    assert "0.2500" in ok("start", "-n", 1, "--samples", 1, "--agent-command", judge).out
    Path(".ratchet.yml").write_text("agent_command: \"printf '1: match\\\\n2. No match'\"")
    Path("pairs.csv").write_text("a,b,label\nx,X,yes\ny,Y,yes\n")
    assert ok("lever", "classify", "pairs.csv", LEVER).out == "0.5\n"


@pytest.mark.parametrize(
    ("scorer", "warns"),
    [
        ("sh lever.txt", True),
        ("lever.txt", True),
        ('sh "$LEVER"', True),
        ("wc lever.txt", False),
        ("echo -$(wc -c < lever.txt)", False),
    ],
)
def test_init_warns_when_the_lever_prints_its_own_score(scorer, warns):
    assert ("its own score" in set_up(scorer=scorer).err) is warns


def test_an_agent_that_cannot_start_exits_3_and_leaves_no_run_to_resume():
    set_up()
    assert ratchet("lever", "start", "--agent-command", "nosuchagent").code == 3
    assert "no run to resume" in ratchet("lever", "resume").err

"""Which agent is started, and what it is given."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ratchet.delivery.herd.settings import AdapterSettings
from ratchet.delivery.herd.work import briefing
from ratchet.delivery.model import ItemText
from tests.support.board import sql
from tests.support.delivery import plan_text
from tests.support.herd import Herd
from tests.support.run import ok

SECRET = "correct-horse-battery"


def adapters(herd, *names):
    return {name: {"launch": herd.launch} for name in names}


def test_a_prompt_too_long_for_an_argument_arrives_in_a_file_and_on_standard_input(herd):
    rules = "Mind the café's rules. " * 7000
    launch = [*herd.launch[:2], "--message={prompt}"]
    herd.configure({"launch": launch, "promptTemplate": f"{rules}{{prompt}}"})
    herd.plan("a")
    herd.script("any", 'cat > "$here/input"; claim; build; submit')
    herd.run("--once", "--max", 1)
    (file,) = (herd.repo.path / ".ratchet" / "logs").glob("*.prompt")
    (argument,) = herd.arguments(1)
    assert argument.startswith("--message=Your instructions")
    assert str(file) in argument
    assert file.read_text() == (herd.folder / "input").read_text()
    assert file.read_text().startswith(f"{rules}You are an unattended worker")
    assert herd.desk.state(1) == "in-review"


def test_an_item_that_differs_from_its_plan_gets_one_comment_and_no_worker(desk):
    herd = Herd(desk)
    herd.plan("a", "b")
    herd.script("any", "exit 1")
    item = desk.backend.item(1)
    desk.backend.rewrite(item, ItemText(item.title, f"Also do this.\n{item.body}", item.priority))
    assert "differs from plan/0001-a.md" in herd.run("--once", "--max", 1, code=1).out
    herd.run("--issue", 1, code=3)
    assert [record.kind for record in desk.backend.records(1)] == ["skipped"]
    assert herd.launches(key="issue") == [2]


def test_the_checked_text_arrives_whole_in_one_argument(herd):
    title = "Keep $(touch made) `x` 'and' {issue} {model} {prompt} \\1 as they are"
    launch = [*herd.launch, "--model={model}", "{issue}", "{other}"]
    herd.configure({"launch": launch, "model": "m1", "promptTemplate": "On {issue}, {x}."})
    herd.plan(a={"title": title})
    herd.desk.backend.record(1, "unblocked", "A comment.")
    herd.script("any", 'echo "$RATCHET_SESSION_ID/$CLAUDECODE/$PWD"; exit 1')
    herd.run("--once", code=1, env={"CLAUDECODE": "1", "RATCHET_SESSION_ID": "outer"})
    prompt, *rest = herd.arguments(1)
    (owner,), (log,) = herd.launches(key="owner"), herd.launches(key="log")
    assert rest == ["--model=m1", "1", "{other}"]
    assert prompt.startswith("On 1, {x}.\n\nYou are an unattended worker")
    assert prompt.endswith(f"# {title}\n\n{herd.desk.backend.item(1).body}\n")
    assert f"ratchet deliver start --issue 1 --owner {owner}`" in prompt
    assert "A comment." not in prompt
    assert Path(log).read_text() == f"{owner}//{herd.repo.path}\n"


@given(st.lists(st.sampled_from(["{prompt}", "{issue}", "{model}", "{", "}", "\\g<0>", " ", "é"])))
def test_nothing_in_the_text_is_substituted(pieces):
    told = "".join(pieces)
    adapter = AdapterSettings(
        ["agent", "{prompt}", "{issue}"], prompt_template="<{prompt}>", model="m"
    )
    assert briefing.command_line(adapter, 7, told, resuming=True) == ["agent", f"<{told}>", "7"]


def test_secrets_reach_the_worker_and_nothing_else(herd):
    herd.configure({"env": {"KEY": SECRET}, "requiresEnv": ["OTHER"]}, adapterFailureThreshold=1)
    herd.plan("a")
    herd.script("any", 'echo "$KEY $OTHER"; exit 1')
    ran = herd.run(code=1, env={"OTHER": SECRET[::-1]})
    log = Path(herd.launches(key="log")[0])
    assert log.read_text() == f"{'*' * len(SECRET)} {'*' * len(SECRET)}\n"
    assert log.stat().st_mode & 0o077 == 0
    shown = [ran, herd.escalations(), sql("SELECT data FROM events"), ok("herd", "status")]
    assert SECRET not in str([shown, herd.status()])


def test_labels_choose_the_route_and_round_robin_outlasts_a_run(herd):
    routing = {
        "default": {"adapters": ["x", "y"], "policy": "round-robin"},
        "labels": {"docs": "z", "ui": ["y", "x"]},
    }
    herd.configure(adapters=adapters(herd, "x", "y", "z"), routing=routing)
    herd.plan("a", "b", "c", "d", e={"labels": ["ui", "docs"]}, f={"labels": ["ui"]})
    herd.script("any", "exit 1")
    herd.run("--once", "--issues", "1,2,3", code=1)
    for number in (4, 5, 6):
        herd.run("--once", "--issue", number, code=1)
    assert herd.launches(key="adapter") == ["x", "y", "x", "y", "z", "y"]


def test_failover_passes_what_is_missing_and_drops_what_keeps_failing(herd):
    unrunnable = herd.repo.write(".ratchet/no-program", b"\0")
    unrunnable.chmod(0o755)
    herd.configure(
        adapters={
            "absent": {"launch": ["no-such-agent"]},
            "keyless": {"launch": herd.launch, "requiresEnv": ["UNSET_KEY"]},
            "unrunnable": {"launch": [".ratchet/no-program"]},
            "broken": {"launch": ["false"]},
            "script": {"launch": herd.launch},
        },
        reworkCap=0,
    )
    herd.plan("a")
    herd.script(1, "claim; exit 1")
    herd.run("--issue", 1)
    assert herd.launches(key="adapter") == ["broken", "broken", "script"]
    first, second, _ = herd.escalations()
    assert "adapter unrunnable keeps failing" in first
    assert "adapter broken keeps failing" in second


def test_a_missing_adapter_is_escalated_once_and_holds_up_no_other_item(herd):
    listed = adapters(herd, "x") | {"gpu": {"launch": herd.launch, "requiresEnv": ["GPU_KEY"]}}
    herd.configure(adapters=listed, routing={"default": "x", "labels": {"ml": "gpu"}})
    herd.plan("b", a={"labels": ["ml"]})
    herd.script("any", "exit 1")
    for _ in range(2):
        assert "gpu needs GPU_KEY to be set" in herd.run("--once", "--max", 1, code=1).out
    assert herd.launches(key="issue") == [2, 2]
    assert len(herd.escalations()) == 1


@pytest.mark.slow
def test_a_plan_that_changed_after_the_start_gets_advice_that_works(herd):
    herd.plan("a")
    herd.run("--once")
    herd.desk.reject(1)
    herd.desk.push({"plan/0001-a.md": plan_text("Build it otherwise")})
    assert "Requeue it and run `ratchet plan sync`" in herd.run("--once").out
    herd.desk.deliver("requeue", "--issue", 1, "--reason", "The plan changed.")
    ok("plan", "sync")
    herd.run("--once")
    assert "# Build it otherwise" in herd.arguments(1, 2)[0]
    assert herd.desk.state(1) == "in-review"

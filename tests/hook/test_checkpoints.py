"""When the hooks save checkpoints. A test plays the host, and makes each call's changes itself."""

import json
import os
import shutil
import time
from pathlib import Path

import pytest

from ratchet.hook.checkpoints import FRESH_SECONDS
from ratchet.undo import history, log, markers, model, objects, settling, trees
from tests.support import wired
from tests.support.repo import Repo
from tests.support.run import guard_imports, hook, hook_argv, ok, payload, spawn

CONFIG = '[guardrails]\nprofile = "standard"\noff = ["main-tree"]\n[undo]\nenabled = true\n'
SCRIPT = "./clean"


@pytest.fixture
def shop(scratch, monkeypatch):
    """A repo with checkpoints on, in which a session has just been given a prompt."""
    files = {"ratchet.toml": CONFIG, ".gitignore": "build/\n", "a": "a", "b": "b", "src/c": "c"}
    made = Repo.create(scratch / "home" / "shop", files)
    made.write("build/out", "built")
    monkeypatch.chdir(made.path)
    monkeypatch.setenv("CLAUDE_PID", str(os.getpid()))
    prompt(made)
    return made


def prompt(repo):
    hook("UserPromptSubmit", session_id="s")
    settling.settle(str(repo.path))


def send(event, command, call="1", **fields):
    fields = {"session_id": "s", "tool_input": {"command": command}} | fields
    return hook(f"{event}.Bash", tool_use_id=call, **fields)


def pre(command=SCRIPT, call="1", **fields):
    return send("PreToolUse", command, call, **fields)


def post(call="1", **fields):
    return send("PostToolUse", SCRIPT, call, **fields)


def edit(path, call="1"):
    return pre(call=call, tool_name="Edit", tool_input={"file_path": str(path), "new_string": ""})


def steps(repo):
    """Each call that is saved as having changed files, oldest first."""
    entries = history.entries(trees.at(str(repo.path)))[::-1]
    calls = [entry for entry in entries if entry.kind == model.CALL]
    return [(entry.call, [file.path for file in entry.files]) for entry in calls]


def held(repo, name):
    """What the latest checkpoint has of a file."""
    tree = trees.at(str(repo.path))
    blob = model.object_of(log.load_index(tree).states.get(name, ""))
    return dict(objects.read(tree.store.folder, [blob])).get(blob)


def count(repo):
    return len(log.read(trees.at(str(repo.path))))


def set_last_save(repo, seconds_ago):
    markers.note_saved(str(repo.path), time.time() - seconds_ago)


@pytest.mark.parametrize("event", ["PostToolUse", "PostToolUseFailure"])
def test_a_call_is_saved_after_it_and_not_before(shop, event):
    set_last_save(shop, 0)
    before = count(shop)
    assert pre().out == ""
    assert count(shop) == before
    shop.write("a", "changed")
    assert send(event, SCRIPT).out == ""
    assert steps(shop) == [(SCRIPT, ["a"])]
    assert markers.every() == []


def test_the_next_call_makes_a_save_that_never_came(shop):
    pre("./write")
    shop.write("new", "precious")
    pre(call="2")
    assert held(shop, "new") == b"precious"
    (shop.path / "new").unlink()
    post()  # The first call's hook comes late, and must not take this change for its own.
    post("2")
    assert steps(shop) == [("./write", ["new"]), (SCRIPT, ["new"])]


def test_another_agents_running_call_is_saved_again_when_it_ends(shop):
    pre("./slow", agent_id="sub")
    shop.write("a", "half")
    pre(call="2")
    assert held(shop, "a") == b"half"
    post("2")
    shop.write("a", "whole")
    post(agent_id="sub")
    assert held(shop, "a") == b"whole"
    assert markers.every() == []


@pytest.mark.parametrize("event", ["Stop", "SessionEnd.other", "SessionStart.resume"])
@pytest.mark.slow
def test_a_killed_hooks_save_is_made_when_the_session_stops_or_resumes(shop, event):
    pre()
    shop.write("a", "changed")
    hook(event, session_id="s")
    if event == "Stop":
        assert markers.every() == []
    settling.settle(str(shop.path))
    assert steps(shop) == [(SCRIPT, ["a"])]


def test_a_denied_edit_is_not_blamed_for_the_persons(shop):
    assert pre("git push --force").decision == "deny"
    assert markers.every() == []
    edit(shop.path / "a")
    shop.write("a", "the person's")
    prompt(shop)
    assert (steps(shop), held(shop, "a"), markers.every()) == ([], b"the person's", [])


def test_a_persons_edit_between_calls_is_saved_once_the_last_save_is_old(shop):
    shop.write("a", "the person's")
    set_last_save(shop, FRESH_SECONDS + 1)
    pre()
    assert held(shop, "a") == b"the person's"


@pytest.mark.parametrize(
    ("command", "name"),
    [
        ("rm a", "a"),
        ("mv src lib", "src/c"),
        ("mv b a", "a"),
        ("echo > a", "a"),
        ("rm build/out", "build/out"),
        ("cp a build/out", "build/out"),
    ],
)
@pytest.mark.slow
def test_what_a_call_is_seen_to_destroy_is_saved_first(shop, command, name):
    shop.write(name, "the person's")
    set_last_save(shop, 0)
    assert pre(command).out == ""
    assert held(shop, name) == b"the person's"


@pytest.mark.parametrize("name", ["a", "build/out"])
def test_an_edit_saves_only_its_file(shop, name):
    shop.write("a", "built")
    shop.write("b", "unsaved")
    edit(shop.path / name)
    assert held(shop, name) == b"built"
    shop.write(name, "edited")
    post()
    assert (steps(shop), held(shop, "b")) == ([(f"Edit {name}", [name])], b"b")


def test_the_first_writing_call_gets_a_first_checkpoint(shop, state):
    shutil.rmtree(state)
    edit(shop.path / "new")
    assert held(shop, "b") == b"b"


@pytest.mark.parametrize("command", ["cd {} && ./clean", "git -C {} pull", "make --directory={}"])
@pytest.mark.slow
def test_a_command_in_another_checkout_saves_that_one(shop, command):
    other = shop.worktree("t1")
    command = command.format(other.path)
    pre(command)
    other.write("a", "changed")
    post()
    assert (steps(other), steps(shop)) == ([(command, ["a"])], [])


def test_a_call_that_deletes_the_config_is_still_saved(shop):
    pre()
    (shop.path / "ratchet.toml").unlink()
    post()
    assert steps(shop) == [(SCRIPT, ["ratchet.toml"])]


def test_codex_saves_before_each_call(shop):
    ok("install", "codex")
    shop.write("a", "the person's")
    set_last_save(shop, 0)
    wired.send("codex-pre-tool-use-bash", tool_input={"command": SCRIPT})
    assert held(shop, "a") == b"the person's"
    shop.write("b", "changed")
    wired.send("codex-pre-tool-use-bash", tool_input={"command": "./next"}, tool_use_id="2")
    assert steps(shop) == [(SCRIPT, ["b"])]


def modules_loaded_by(command):
    sent = json.dumps(payload("PreToolUse.Bash", tool_input={"command": command}))
    return guard_imports(sent)


def test_reading_loads_nothing_of_undo_and_a_marker_needs_no_library(shop):
    assert [name for name in modules_loaded_by("git status | head") if "undo" in name] == []
    assert markers.every() == []
    set_last_save(shop, 0)
    loaded = modules_loaded_by(SCRIPT)
    assert {name for name in loaded if not name.startswith("ratchet")} <= {"gc", "_json"}
    assert len(markers.every()) == 1


def test_with_no_marker_python_is_not_started_after_a_call(shop, scratch):
    python = scratch / "python"
    python.write_text(f"#!/bin/sh\ntouch {scratch}/started\n")
    python.chmod(0o755)
    post(env={"RATCHET_PYTHON": python}, tool_response="x" * 2**20)
    assert not (scratch / "started").exists()
    pre()
    post(env={"RATCHET_PYTHON": python})
    assert (scratch / "started").exists()


def test_with_undo_off_nothing_is_left(repo, state):
    hook("UserPromptSubmit")
    pre()
    assert spawn(hook_argv("PostToolUse"), stdin="{").out == ""
    assert not (state / "steps").exists()
    assert not (state / "undo").exists()


@pytest.mark.slow
def test_a_stuck_save_lets_the_call_run_and_tells_the_person(shop):
    pre()
    with trees.at(str(shop.path)).store.locked(1):
        ran = pre(call="2")
    assert list(ran.json) == ["systemMessage"]
    assert "may not cover this step" in ran.json["systemMessage"]


def test_a_state_folder_that_cannot_be_written_costs_no_verdict(shop, state):
    shutil.rmtree(state)
    state.write_text("")
    assert "may not cover this step" in pre().json["systemMessage"]
    assert pre("ratchet undo").decision == "ask"
    shop.write("a", "edited")
    assert pre("git restore a").decision == "deny"


def test_a_damaged_marker_still_leads_to_a_save(shop, state):
    pre()
    shop.write("a", "changed")
    (marker,) = markers.every()
    Path(state, markers.FOLDER, marker.name).write_text("torn")
    assert pre(call="2").out == ""
    assert held(shop, "a") == b"changed"


@pytest.mark.parametrize(
    "command",
    ["git restore a", "git checkout -- a b", "git checkout HEAD a", "git -C src restore ../a"],
)
@pytest.mark.slow
def test_named_edits_may_be_discarded_once_they_are_saved(shop, command):
    shop.write("a", "edited")
    assert pre(command).out == ""
    assert held(shop, "a") == b"edited"


@pytest.mark.parametrize(
    "command",
    [
        "git restore .",
        "git restore src",
        "git restore *",
        "git restore '*'",
        "git restore a src",
        "git restore :/",
        "git restore $(ls)",
        "git reset --hard",
        "./generate && git restore a",
        "git checkout HEAD b",  # Its staged version is in no checkpoint.
    ],
)
@pytest.mark.slow
def test_discarding_more_is_still_stopped(shop, command):
    shop.write("b", "staged")
    shop.git("add", "b")
    for name in ("a", "b", "src/c"):
        shop.write(name, "edited")
    assert pre(command).decision == "deny"


@pytest.mark.parametrize(
    "config",
    [
        CONFIG.replace("standard", "strict"),
        CONFIG.replace("true", "false"),
        CONFIG + "max_file_mb = 1",
    ],
)
@pytest.mark.slow
def test_without_a_checkpoint_to_rely_on_it_is_stopped(shop, config):
    shop.write("ratchet.toml", config)
    shop.write("a", "x" * 2**21)
    assert pre("git restore a").decision == "deny"


def test_the_person_is_told_of_a_deleted_file_that_is_too_large(shop):
    shop.write("ratchet.toml", CONFIG + "max_file_mb = 1")
    shop.write("a", "x" * 2**21)
    ran = pre("rm a")
    assert (ran.decision, "max_file_mb" in ran.json["systemMessage"]) == ("", True)


@pytest.mark.parametrize(
    ("command", "decision"),
    [
        ("ratchet undo --path a --path=src", ""),
        ("ratchet undo --to 2 --path a", ""),
        ("ratchet undo --turn --dry-run", ""),
        ("ratchet task new undo", ""),
        ("ratchet undo", "ask"),
        ("ratchet undo --turn", "ask"),
        ("ratchet undo --to --dry-run", "ask"),
        ("ratchet undo --path .", "ask"),
        ("ratchet undo --path ''", "ask"),
        ("ratchet undo --path $(./pick)", "ask"),
        ("ratchet undo --path ratchet.toml", "ask"),
        ("ratchet undo --checkout .. --path a", "ask"),
        ("claude -p '/ratchet:undo --turn'", "ask"),
    ],
)
@pytest.mark.slow
def test_an_agent_may_undo_only_named_paths(shop, command, decision):
    assert pre(command).decision == decision


def test_an_agent_may_not_schedule_the_slash_command(shop):
    assert pre(tool_name="CronCreate", tool_input={"prompt": "/ratchet:undo"}).decision == "ask"
    assert pre(tool_name="CronCreate", tool_input={"prompt": "Check the build."}).out == ""


def test_undo_first_saves_a_call_whose_hook_was_killed_and_the_agent_is_told_once(shop):
    pre()
    (shop.path / "a").unlink()
    ok("undo", "--dry-run")
    assert pre("ls").out == ""
    ok("undo")
    assert (shop.path / "a").read_text() == "a"
    assert "a (restored)" in pre("ls").context
    assert pre("ls").out == ""


def test_discarded_edits_come_back(shop):
    shop.write("a", "edited")
    pre("git restore a")
    shop.git("restore", "a")
    post()
    ok("undo")
    assert (shop.path / "a").read_text() == "edited"


def test_the_slash_commands_arguments_are_words_and_never_code(shop):
    shop.write("$(touch ran) x", "kept")
    prompt(shop)
    pre()
    (shop.path / "$(touch ran) x").unlink()
    post()
    torn = hook("UserPromptSubmit", session_id="s", prompt="/ratchet:undo --path 'a")
    assert "Nothing was undone" in torn.json["systemMessage"]
    ran = hook("UserPromptSubmit", session_id="s", prompt='/ratchet:undo --path "$(touch ran) x"')
    assert "to reverse this" in ran.json["systemMessage"]
    assert "$(touch ran) x" in ran.context
    assert (shop.path / "$(touch ran) x").read_text() == "kept"
    assert not (shop.path / "ran").exists()

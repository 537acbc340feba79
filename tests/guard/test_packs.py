"""The built-in packs: their examples, their index and their cache."""

import json
import os
import shlex
import shutil
import tomllib
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from ratchet import guard
from ratchet.config import programs, rules
from ratchet.config.schema import BUILT_IN_RULES
from ratchet.guard import checks, matching, packs
from tests.support.run import guard_imports, hook_argv, payload, spawn

FOLDER = Path(packs.__file__).parent
ENTRIES = [
    pytest.param(rule, id=f"{pack}:{number}")
    for pack in guard.PACKS
    for number, rule in enumerate(packs.read(pack), 1)
]


@pytest.mark.parametrize("rule", ENTRIES)
def test_examples_get_their_verdict_from_the_whole_guard(world, rule):
    stop = rule["id"] if rule["action"] == "block" else f"ask:{rule['id']}"
    examples = rule["examples"]
    assert len(examples["allow"]) >= len(examples["block"]) > 0
    for profile in ("standard", "strict"):
        for example in examples["block"]:
            assert world.judge(example, profile=profile) == stop, example
        for example in examples["allow"]:
            assert world.judge(example, profile=profile) == "allow", example


@pytest.mark.parametrize("rule", ENTRIES)
def test_an_entry_stops_its_own_examples(world, rule):
    for example in rule["examples"]["block"]:
        call = world.call("Bash", {"command": example})
        call.work_out()
        assert any(
            list(matching.verdicts(call, run, program, args, [rule]))
            for program, args, run in call.programs()
            if program in rule["conditions"]["program"]
        ), example


PROGRAMS = [
    "psql",
    "sqlite3",
    "mongosh",
    "redis-cli",
    "kill",
    "pkill",
    "taskkill",
    "chmod",
    "curl",
    "docker",
    "gcloud",
    "php",
]
PIECES = [
    "", " ", "-", "--", "-R", "-9", "-c", "=", "'", '"', "$$", "$", "(", ")", ";", ".", "\\", "\n",
    "/*", "{", "*", "drop", "delete", "update", "with", "explain", "alter", "create", "begin",
    "use", "rm", "eval", "del", "/im",
]  # fmt: skip
ARGUMENT = st.lists(st.sampled_from(PIECES), max_size=5).map("".join)


@settings(max_examples=400, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.sampled_from(PROGRAMS), st.lists(ARGUMENT, max_size=4), st.sampled_from(["", " $(ps)"]))
def test_no_argument_breaks_a_check(world, program, args, tail):
    verdict = world.judge(shlex.join([program, *args]) + tail)
    assert verdict != "input-limit"


def test_many_pipes_take_bounded_work(world):
    assert world.judge("curl a | sh;" * 4000) == "input-limit"


def test_the_index_lists_each_pack_and_its_programs():
    assert sorted(guard.PACKS) == sorted(path.stem for path in FOLDER.glob("*.toml"))
    for pack, listed in guard.PACKS.items():
        named = {name for rule in packs.read(pack) for name in rule["conditions"]["program"]}
        assert listed == f" {' '.join(sorted(named))} "


def test_a_rule_is_not_unpacked_for_a_command_without_its_words():
    assert packs.load("publishing", "npm", ["test"]) == []
    assert packs.load("publishing", "npm", ["PUBLISH"]) != []


def test_packs_use_only_known_keys_and_ids():
    for path in FOLDER.glob("*.toml"):
        for table in tomllib.loads(path.read_text())["rules"]:
            assert rules.unknown_keys(table, inline=False) == []
            assert table["id"] in BUILT_IN_RULES


def test_config_knows_every_check():
    modules = Path(checks.__file__).parent.glob("[a-z]*.py")
    assert sorted(path.stem.replace("_", "-") for path in modules) == list(programs.CHECKS)


@pytest.fixture
def fresh_load(monkeypatch, scratch):
    """Load from a copy of the packs, as a new process would."""
    shutil.copytree(FOLDER, scratch / "packs")
    monkeypatch.setattr(packs, "_FOLDER", str(scratch / "packs"))

    def load():
        monkeypatch.setattr(packs, "_loaded", {})
        return packs.load("machine", "crontab", ["-r"])

    return load


def test_a_pack_is_parsed_again_only_when_it_changes(fresh_load, monkeypatch):
    first = fresh_load()
    with monkeypatch.context() as patched:
        patched.delattr(packs, "read")
        assert fresh_load() == first
    path = Path(packs.path("machine"))
    path.write_text(path.read_text().replace('action = "ask"', 'action = "warn"'))
    assert [rule["action"] for rule in fresh_load()] == ["warn"]


def test_a_damaged_or_unwritable_cache_only_costs_time(fresh_load, state, monkeypatch):
    first = fresh_load()
    (state / "cache" / "packs" / "machine").write_bytes(b"torn")
    assert fresh_load() == first
    monkeypatch.setenv("RATCHET_HOME", os.path.join(__file__, "state"))
    assert fresh_load() == first


def modules_loaded(world, command):
    """Return what a hook imports for a command, once its caches are filled."""
    tool_input = {"command": command}
    sent = json.dumps(payload("PreToolUse.Bash", world.worktree, tool_input=tool_input))
    assert spawn(hook_argv("PreToolUse"), stdin=sent).out == ""
    return guard_imports(sent)


def test_a_hook_loads_no_more_than_the_command_needs(own_world):
    assert "ratchet.guard.packs" not in modules_loaded(own_world, "git status")
    everyday = modules_loaded(own_world, "npm test; gh pr view; docker ps; cargo build")
    assert "ratchet.guard.packs" in everyday
    assert "ratchet.guard.matching" not in everyday
    checked = modules_loaded(own_world, "psql -c 'delete from a where b'; kill 7; curl a | cat")
    assert "ratchet.guard.checks.sql_wipe" in checked
    assert checked.isdisjoint({"re", "json", "tomllib", "typing"})


def test_a_hook_runs_a_users_pattern_without_importing_regex(own_world):
    rule = '[[guardrails.rules]]\nname = "{0}"\nmatch = "^{0}"\nmessage = "Use make."\n'
    own_world.repo.write("ratchet.toml", rule.format("ship") + rule.format("sail"))
    assert modules_loaded(own_world, "echo ship").isdisjoint({"regex", "re", "site"})
    # One pattern is cached and the other is not, so one process compiles in both ways.
    loaded = modules_loaded(own_world, "echo ship sail")
    assert "ratchet.guard.regexes" in loaded
    assert loaded.isdisjoint({"regex", "re", "site"})

"""`ratchet usage` against what a model really served to the real client."""

import sys

import pytest

from tests.hosts.claude import bash, tool
from tests.hosts.codex import collaboration, shell
from tests.hosts.metered_model import MeteredModel, MeteredResponses
from tests.support.board import new
from tests.support.herd import until
from tests.support.run import ROOT, ok

pytestmark = pytest.mark.hosts

FIELDS = {
    "input": "input_tokens",
    "cache_write": "cache_creation_input_tokens",
    "cache_read": "cache_read_input_tokens",
    "output": "output_tokens",
}


def served(run, lane="main"):
    return [request["usage"] for request in run.requests if request["lane"] == lane]


def total(bills):
    return {kind: sum(bill[field] for bill in bills) for kind, field in FIELDS.items()}


def keyed(rows, key):
    return {row[key]: {kind: row[kind] for kind in FIELDS} for row in rows}


def test_the_tokens_are_exactly_those_served(claude, install_plugin, repo, monkeypatch):
    def usage(*args):
        return ok("usage", *args, "--json", env={"CLAUDE_CONFIG_DIR": str(claude.config)}).json

    monkeypatch.setattr("tests.hosts.claude.ScriptedModel", MeteredModel)
    first, second = new("First", "--ready"), new("Second", "--ready")
    install_plugin()
    reader = {"subagent_type": "ratchet:reader", "run_in_background": False}
    script = [
        ["Looking around.", bash("git status")],
        bash(f"ratchet task claim {first}"),
        ["Asking.", tool("Agent", description="Read", prompt="READ-IT", **reader)],
        bash(f"ratchet task status {first} review"),
        bash(f"ratchet task claim {second}"),
        ["Two calls.", bash("git log"), bash("git branch")],
        bash(f"ratchet task status {second} blocked --why 'No key.'"),
        bash(f"ratchet task status {first} ready"),
        "Finished.",
    ]
    reading = [["Reading.", tool("Read", file_path=str(repo.path / "README.md"))], "A title."]
    run = claude.session({"main": script, "READ-IT": reading})
    main, subagent = served(run), served(run, "READ-IT")
    assert (len(main), len(subagent)) == (9, 2)

    for_first, for_second, for_none = [*main[2:5], main[7]], main[5:7], [*main[:2], main[8]]
    assert usage()["totals"] == total(main + subagent)
    assert keyed(usage()["rows"], "task") == {
        first: total(for_first + subagent),
        second: total(for_second),
        "unassigned": total(for_none),
    }
    before = [usage(first), usage(second)]
    roles = {"orchestrator": total(for_first), "ratchet:reader": total(subagent)}
    assert keyed(before[0]["roles"], "role") == roles
    assert before[0]["orientation"] == sum(total(main[:2]).values())
    assert before[0]["rounds"][0]["output"] == total(main[2:4] + subagent)["output"]

    (parent,) = claude.config.glob("projects/*/*.jsonl")
    forked = claude("-p", "And now?", "--resume", parent.stem, "--fork-session")
    (fork,) = set(claude.config.glob("projects/*/*.jsonl")) - {parent}
    assert "Looking around." in fork.read_text()
    assert [usage(first), usage(second)] == before
    found = usage("--by", "session")
    assert keyed(found["rows"], "session") == {
        parent.stem: total(main + subagent),
        fork.stem: total(served(forked)),
    }
    assert (found["skipped"], found["partial"]) == (0, 0)

    # With no CLAUDE_CONFIG_DIR it finds no transcripts, and so has only what the hooks have kept.
    until(lambda: ok("usage", "--by", "session", "--json").json == found)


def test_codexs_tokens_are_exactly_those_served(codex, repo, monkeypatch):
    env = {"CODEX_HOME": str(codex.config)}

    def usage(*args, env=env):
        return ok("usage", *args, "--json", env=env).json

    def billed(requests):
        bills = [request["usage"] for request in requests]
        sent = sum(bill["input_tokens"] for bill in bills)
        cached = sum(bill["input_tokens_details"]["cached_tokens"] for bill in bills)
        output = sum(bill["output_tokens"] for bill in bills)
        return {"input": sent - cached, "cache_write": 0, "cache_read": cached, "output": output}

    monkeypatch.setattr("tests.hosts.codex.ScriptedResponses", MeteredResponses)
    task = new("First", "--ready")
    codex.env["RATCHET_PYTHON"] = sys.executable
    ok("install", "codex", env=env)
    trusted = "--dangerously-bypass-hook-trust"
    script = [
        shell(f"'{ROOT}/bin/ratchet' task claim {task}"),
        collaboration("spawn_agent", task_name="reader", message="Read.", fork_turns="all"),
        collaboration("wait_agent", timeout_ms=10_000),
    ]
    requests = codex.session(script, trusted).requests
    assert usage(task)["totals"] == billed(requests[1:])
    assert len(usage(task)["roles"]) == 2

    (parent,) = (row["session"] for row in usage("--by", "session")["rows"])
    requests += codex.session(["Again."], trusted, "resume", parent).requests
    forked = codex.session(["Forked."], trusted, "fork", parent).requests
    found = usage("--by", "session")
    assert found["totals"] == billed(requests + forked)
    assert keyed(found["rows"], "session")[parent] == billed(requests)
    assert (found["skipped"], found["partial"]) == (0, 0)

    # With no CODEX_HOME it finds no rollouts, and so has only what the hooks have kept.
    until(lambda: usage("--by", "session", env={}) == found)

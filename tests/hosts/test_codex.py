"""Ratchet in the real Codex, as a plugin and after `ratchet install codex`."""

import json
import sys

import pytest

from tests.hosts.codex import patch, shell
from tests.support import board
from tests.support.run import ROOT, ok

pytestmark = pytest.mark.hosts

AS_IF_APPROVED = "--dangerously-bypass-hook-trust"


@pytest.fixture(params=["plugin", "package"])
def ratchet_command(request, codex, source):
    """Installs ratchet in one of the two ways, and is that copy's command."""
    codex.env["RATCHET_PYTHON"] = sys.executable
    codex.env["PATH"] += f":{codex.executable.parent}"
    if request.param == "package":
        ok("install", "codex", env={"CODEX_HOME": str(codex.config)})
        return ROOT / "bin" / "ratchet"
    codex("plugin", "marketplace", "add", source.path)
    codex("plugin", "add", "ratchet@ratchet")
    return next(codex.config.glob("plugins/cache/ratchet/ratchet/*/bin/ratchet"))


def test_it_is_briefed_guarded_and_works_the_board(codex, ratchet_command, repo, state):
    board.new("Port the parser", "--ready")
    repo.write(
        "ratchet.toml",
        '[[guardrails.rules]]\nname = "r"\nmatch = "^echo"\nmessage = "Use X."\naction = "warn"',
    )
    run = codex.session(
        [
            shell("touch ran .env"),
            patch("*** Add File: new.py", "+x = 1"),
            shell("echo allowed"),
            shell(f"'{ratchet_command}' task claim T-0001"),
            "Done.",
        ],
        AS_IF_APPROVED,
    )
    assert "Port the parser" in run.first_request()
    assert "Work Ratchet's task board" in run.first_request()
    assert str(ratchet_command) in run.first_request()
    secret, edit, warned, claim = run.tool_results()
    assert "[ratchet guardrail:env-files]" in secret
    assert "[ratchet guardrail:main-tree]" in edit
    assert repo.git("status", "--porcelain", "--ignored") == "M ratchet.toml"
    assert "allowed" in warned
    assert "[ratchet guardrail:r] Use X." in run.last_request()

    (session,) = ok("session", "list", "--json").json
    assert (session["host"], session["mode"], session["state"]) == ("codex", "headless", "ended")
    assert ("task.claimed", session["id"]) in board.sql("SELECT kind, session FROM events"), claim
    assert board.held()[0] == "ready"
    assert not (state / "logs" / "errors.log").exists()


def test_an_attended_stop_is_refused_once(codex, ratchet_command, repo):
    board.new("Port the parser", "--ready")
    codex.env["RATCHET_SESSION_MODE"] = "interactive"
    run = codex.session([shell(f"'{ratchet_command}' task claim 1"), "Done."], AS_IF_APPROVED)
    assert len(run.lane()) == 3
    assert "ratchet task handoff T-0001" in run.last_request()


def test_the_doctor_knows_whether_codex_will_run_the_hooks(codex, ratchet_command, repo):
    def statuses():
        checks = json.loads(codex.run(str(ratchet_command), "doctor", "--json").out)["checks"]
        return [found["status"] for found in checks if found["check"] in ("codex", "approval")]

    assert statuses() == ["ok", "fail"]
    assert "[ratchet] repo" not in codex.session().first_request()
    codex.approve_hooks()
    assert "[ratchet] repo demo" in codex.session().first_request()
    assert statuses() == ["ok", "ok"]

    (changed,) = [*codex.config.glob("hooks.json"), *codex.config.glob("plugins/**/codex.json")]
    changed.write_text(changed.read_text().replace('"timeout": 60', '"timeout": 61'))
    assert statuses() == ["ok", "fail"]

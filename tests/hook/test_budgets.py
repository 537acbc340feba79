"""Budgets: the warning, the question, the inbox item, and who may lift them."""

import json

import pytest

from ratchet import store
from ratchet.board.caller import Caller
from ratchet.hook import budget_check, dispatch
from ratchet.setup import mcp_server
from ratchet.vcs import checkout
from tests.support import transcript
from tests.support.board import at, new, refused, sql, task
from tests.support.herd import until
from tests.support.run import Ran, guard_imports, hook, ok, payload

# One output token costs a dollar.
PRICES = "weights.claude-opus = { input = 0, cache_write = 0, cache_read = 0, output = 1e6 }"


class Agent:
    """The session `a`. Its hooks run in this process, and its spend is checked when it changes."""

    def __init__(self, repo):
        self.repo = repo
        self.responses = 0

    def configure(self, *lines):
        self.repo.write("ratchet.toml", "\n".join(["[usage]", PRICES, *lines]))

    def hook(self, name, host="claude", **fields):
        sent = json.dumps(payload(name, session_id="a", **fields)).encode()
        answer = dispatch.respond(host, name.partition(".")[0], sent)
        return Ran(0, answer, "")

    def runs(self, command="make", **options):
        return self.hook("PreToolUse.Bash", tool_input={"command": command}, **options)

    def writes_response(self, usd, **fields):
        self.responses += 1
        transcript.write("a", transcript.response(self.responses, self.responses, usd, **fields))

    def spends(self, usd, **fields):
        self.writes_response(usd, **fields)
        self.is_checked()

    def is_checked(self, **options):
        budget_check.check(Caller(checkout.find("."), "a"), **options)


@pytest.fixture
def agent(repo, monkeypatch):
    """It holds T-0001, which has a budget of $10."""
    monkeypatch.setenv("RATCHET_NOW", at(0)["RATCHET_NOW"])
    monkeypatch.setattr("ratchet.hook.background.run", lambda job, wait: None)
    made = Agent(repo)
    made.configure()
    new("Port the parser", "--budget", "10", "--claim", "--session", "a")
    made.hook("SessionStart.startup")
    return made


def inbox():
    return [item for item in ok("inbox", "--json").json if item["kind"] == "budget"]


def test_it_warns_both_once_and_then_asks(agent):
    agent.spends(7)
    assert agent.runs().out == ""

    agent.spends(1)
    warned = agent.runs()
    assert "T-0001 has spent $8.00 of its $10.00 budget" in warned.context
    assert "`ratchet task edit T-0001 --budget 20` raises it" in warned.json["systemMessage"]
    agent.spends(1)
    assert (warned.decision, agent.runs().out, inbox()) == ("", "", [])

    agent.spends(1)
    asked = agent.runs()
    assert asked.decision == "ask"
    assert "ratchet task handoff T-0001" in asked.context
    assert (agent.runs().decision, agent.runs().context) == ("ask", "")
    assert agent.runs(host="codex").decision == "deny"
    assert "guardrail:env-files" in agent.runs("cat .env").reason
    assert "spent $10.00 of its $10.00 budget" in ok("task", "show", 1).out
    assert (task()["budget"], task()["spent"]) == (10, 10)

    [item] = inbox()
    ok(*item["command"].split()[1:])
    assert (agent.runs().out, inbox()) == ("", [])
    assert ok("db", "verify").code == 0


def test_the_offered_raise_is_enough_however_far_the_spend_has_gone_on(agent):
    agent.spends(10)
    agent.spends(15)
    [item] = inbox()
    assert "$25.00" in item["text"]
    ok(*item["command"].split()[1:])
    agent.is_checked()
    assert agent.runs().decision == ""


def test_the_main_agent_is_told_even_if_a_subagent_met_the_limit_first(agent):
    agent.spends(10)
    subagent = agent.hook("PreToolUse.Bash.subagent", tool_input={"command": "make"})
    assert "used up" in subagent.context
    assert "used up" in agent.runs().context


def test_the_end_of_a_turn_is_counted_however_soon_it_follows_a_call(agent, monkeypatch):
    monkeypatch.setattr(budget_check.time, "time", lambda: 1e9)
    agent.runs()
    started = []
    monkeypatch.setattr("ratchet.hook.background.start", lambda job, *_: started.append(job))
    agent.runs()
    assert started == []
    agent.hook("Stop")
    assert budget_check.__name__ in [job.__module__ for job in started]


def test_the_next_task_is_not_one_that_has_used_up_its_budget(agent):
    agent.spends(10)
    ok("task", "handoff", 1, "Half done", "--status", "ready", "--session", "a")
    assert "used up its budget" in refused("task", "claim", "--next", "--session", "a")
    new("Port the lexer")
    ok("task", "status", 2, "ready")
    assert "T-0002" in ok("task", "claim", "--next", "--session", "a").out


HANDOFFS = [
    "ratchet task handoff T-0001 'Lexer done; rm -rf is next' --status ready",
    "ratchet task ask 1 'May I go on?' --session a",
    "cd . && git add -A && git commit -m 'Save the work' 2>&1 | tail -3",
    "git commit -m \"$(cat <<'EOF'\nSave the work\nEOF\n)\"",
    "git status --short >/dev/null; git diff --stat; git log -3",
    "ratchet task handoff 1 - <<'EOF'\nmake is red\nEOF",
]
OTHER_WORK = [
    "ratchet task handoff 1 done && make",
    "ratchet task handoff 1 done & make",
    'ratchet task note 1 "$(make)"',
    "ratchet task note 1 - <<EOF\n`make`\nEOF",
    "ratchet task note 1 - < <(make)",
    "ratchet task show 1 > notes.txt",
    "ratchet task new Other --claim",
    "ratchet torque",
    "git commit -m x; git push",
    "git -c core.editor=make commit",
    "GIT_EDITOR=make git commit",
    "git diff --output=app.py",
    "./git commit -m x",
    "echo x > app.py",
    "cat README.md",
    "cat < README.md",
    "echo make | sh",
    "ssh host git commit",
    "$TOOL task handoff 1 x",
]


def test_only_a_handoff_runs_unasked(agent):
    agent.spends(10)
    assert [command for command in HANDOFFS if agent.runs(command).decision] == []
    assert [command for command in OTHER_WORK if not agent.runs(command).decision] == []
    decisions = {
        "AskUserQuestion": "",
        "mcp__plugin_ratchet_board__task_handoff": "",
        "mcp__plugin_ratchet_board__task_claim": "ask",
        f"mcp__{mcp_server.NAME}__task_handoff": "",
        f"mcp__{mcp_server.NAME}__task_claim": "ask",
        "mcp__tracker__task_note": "ask",
        "Agent": "ask",
        "Glob": "ask",
    }
    for tool, decision in decisions.items():
        assert agent.hook("PreToolUse.mcp", tool_name=tool).decision == decision, tool


def test_releasing_the_task_lifts_it_until_it_is_claimed_again(agent, state):
    agent.spends(10)
    ok("task", "handoff", 1, "Half done", "--status", "ready", "--session", "a")
    assert agent.runs().out == ""
    assert len(inbox()) == 1
    ok("task", "claim", 1, "--session", "a")
    assert agent.runs().decision == "ask"
    ok("task", "edit", 1, "--budget", "none", "--why", "It is worth it")
    assert "budget $10.00 → none. Why: It is worth it" in ok("task", "show", 1).out
    assert (agent.runs().out, inbox()) == ("", [])
    assert "budget" not in task()


@pytest.mark.parametrize(("usd", "is_allowed"), [("11", False), ("none", False), ("9", True)])
def test_an_agent_may_lower_a_budget_but_not_raise_or_remove_it(agent, usd, is_allowed):
    command = ["task", "edit", "--budget", usd, "T-0001"]
    agent.runs(" ".join(["ratchet", *command]))
    if is_allowed:
        ok(*command)
    else:
        assert "Only the owner" in refused(*command)
    assert task()["budget"] == (9 if is_allowed else 10)


def test_a_session_has_the_budget_of_the_config_until_the_owner_gives_it_another(agent):
    ok("task", "status", 1, "ready", "--session", "a")
    agent.configure("session_budget = 4")
    agent.spends(3)
    agent.spends(1)
    assert "this session has spent $4.00 of its $4.00 budget" in agent.runs().reason
    assert agent.runs("ratchet session budget a 99").decision == "deny"
    assert [item["command"] for item in inbox()] == ["ratchet session budget a 8"]

    agent.configure("session_budget = 6")
    assert (agent.runs().out, inbox()) == ("", [])
    agent.configure("session_budget = 4")
    assert ok("session", "budget", "a", "8").out == "a has a budget of $8.00\n"
    assert (agent.runs().out, inbox()) == ("", [])


def test_a_herd_worker_has_no_session_budget(agent, monkeypatch):
    agent.configure("session_budget = 1")
    monkeypatch.setenv("RATCHET_LAUNCHED_BY", "platform")
    agent.hook("SessionStart.startup")
    agent.spends(2)
    assert agent.runs().out == ""


def test_a_cost_that_cannot_be_known_is_said_once(agent):
    agent.is_checked(is_first=True)
    assert agent.runs().out == ""
    agent.is_checked()
    told = agent.runs()
    assert "can be known" in told.context
    assert "can be known" in told.json["systemMessage"]
    assert agent.runs().out == ""
    assert "whose cost is not known" in ok("task", "show", 1).out


def test_a_model_with_no_price_is_said(agent):
    agent.spends(50, model="home-grown")
    assert "can be known" in agent.runs().context


def test_tool_calls_alone_bring_the_stop(agent):
    def decision():
        return hook("PreToolUse.Bash", session_id="a", tool_input={"command": "make"}).decision

    agent.writes_response(12)
    until(lambda: decision() == "ask")
    assert sql("SELECT count(*) FROM events WHERE kind = 'budget.spent'") == [(1,)]


def test_the_guard_loads_nothing_without_a_budget_and_never_the_database(agent):
    def imports(session):
        sent = payload("PreToolUse.Bash", session_id=session, tool_input={"command": "ls"})
        return guard_imports(json.dumps(sent))

    assert "ratchet.session_budgets" in imports("a")
    assert store.__name__ not in imports("a")
    assert not [name for name in imports("b") if "budget" in name]


@pytest.mark.parametrize("typed", ["0", "-1", "nan", "inf", "1,50", "five", ""])
def test_what_is_no_amount_is_refused(repo, typed):
    assert "is not a budget" in refused("task", "new", "A", "--budget", typed, code=2)

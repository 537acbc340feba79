"""No secret that a command prints reaches the log, whichever feature ran the command."""

import pytest

from ratchet.guard.redact_output import redact_output
from tests.support import torque
from tests.support.board import new, sql
from tests.support.run import ok, ratchet

# One secret is known by its variable's name, and the other by its shape.
VALUE, SHAPED = "made-up-value", "ghp_" + "Ab1" * 12
LEAK = "sh leak.sh"
GATES = "| Order | Gate | Command | Pass condition |\n|---|---|---|---|\n"


def by_proof(repo):
    new("T", "-c", "works", "--proof", f"1={LEAK}")
    return ratchet("task", "check", 1, 1)


def by_verify(repo):
    return ratchet("evolve", "verify", "leak.sh", "--test", LEAK)


def by_gate(repo):
    repo.write("GATES.md", f"{GATES}| 1 | leak | `{LEAK}` | exit 0 |\n")
    return ratchet("gates")


def by_evolve_test(repo):
    agent = ("--agent-command", "echo more >> README.md")
    return ratchet("evolve", "README.md", "--goal", "G", "-n", 1, "--test", LEAK, *agent)


def by_torque_test(repo):
    torque.furnish(repo)
    return torque.torque("""echo 'import os; assert not os.system("sh leak.sh")' >> src/app.py""")


def by_failing_agent(repo):
    torque.furnish(repo)
    return torque.torque(LEAK)


def by_agents_summary(repo):
    torque.furnish(repo)
    return torque.torque(f"{torque.HARMLESS}; {LEAK}; true")


def by_lever_scorer(repo):
    repo.write("lever.txt", "1\n")
    scorer = f"grep 1 lever.txt || {LEAK} || true"
    ok("lever", "init", "--goal", "Climb", "--lever", "lever.txt", "--scorer", scorer)
    return ratchet("start", "-n", 1, "--agent-command", "echo 2 > lever.txt")


ROADS = [
    by_proof, by_verify, by_gate, by_evolve_test, by_torque_test, by_failing_agent,
    by_agents_summary, by_lever_scorer,
]  # fmt: skip


@pytest.mark.parametrize("road", ROADS)
@pytest.mark.slow
def test_a_printed_secret_is_neither_stored_nor_shown(repo, monkeypatch, road):
    monkeypatch.setenv("STRIPE_SECRET_KEY", VALUE)
    repo.commit({"leak.sh": f"echo saw $STRIPE_SECRET_KEY and {SHAPED}; exit 1\n"})
    ran = road(repo)
    stored = str(sql("SELECT data FROM events"))
    assert "saw *** and ***" in stored
    for secret in (VALUE, SHAPED):
        assert secret not in stored + ran.out + ran.err


@pytest.mark.parametrize(
    "output",
    [
        "DB_PASSWORD=HIDDEN",
        "{'client_secret': 'two HIDDEN words'}",
        '{"apiKey":"HIDDEN"}',
        "x-api-key: HIDDEN",
        "GET /a?page=2&access_token=HIDDEN 200",
        "> Authorization: Basic HIDDENaGk=",
        "< Set-Cookie: session=HIDDEN; Path=/",
        "sent Bearer HIDDEN12345",
        "cannot reach postgres://app:HIDDEN@db/app",
        "+ deploy --api-key HIDDEN",
        "+ curl -u dev:HIDDEN example.com",
        "+ mysql -uroot -pHIDDEN",
        "key is sk-HIDDEN0123456789",
        "-----BEGIN RSA PRIVATE KEY-----\nHIDDEN\n-----END RSA PRIVATE KEY-----",
        "-----BEGIN PRIVATE KEY-----\nHIDDEN",
        "\x1b[31mghp_HIDDEN0123456789\x1b[0m",
    ],
)
def test_a_secret_is_known_by_its_shape(output):
    assert "HIDDEN" not in redact_output(output, {})


@pytest.mark.parametrize(
    "output",
    [
        "FAILED tests/test_auth.py::test_token - KeyError: 'name'",
        "src/token.py:12:5: F401 unused import",
        "assert token == expected",
        "def login(password: str, token=None):",
        "SyntaxError: Unexpected token ILLEGAL_CHARACTER",
        "basic authentication failed",
        "cannot import hf_hub_download; npm_config_user_agent is unset",
        "loaded .env, retries=3, sort_key=name",
        "-----BEGIN PRIVATE KEY-----***-----END PRIVATE KEY-----\n1 failed",
    ],
)
def test_ordinary_output_stays_readable(output):
    assert redact_output(output, {"HAS_TOKEN": "1", "CACHE_KEY": "expected"}) == output


def test_each_line_of_a_long_value_is_hidden():
    env = {"SIGNING_KEY": "first-line\nsecond-line"}
    assert redact_output("> first-line\r\n> second-line", env) == "> ***\r\n> ***"


@pytest.mark.parametrize(
    "command", [["task", "new", "T", "-c", "x", "--proof"], ["evolve", "verify", "a.txt", "--test"]]
)
def test_a_secret_that_a_shell_expanded_into_the_command_is_refused(repo, monkeypatch, command):
    repo.write("a.txt", "a")
    monkeypatch.setenv("DEPLOY_TOKEN", SHAPED)
    item = "1=" if "--proof" in command else ""
    ran = ratchet(*command, f"{item}test -n {SHAPED}")
    assert ran.code == 1
    assert "$DEPLOY_TOKEN" in ran.err
    ok(*command, f'{item}test -n "$DEPLOY_TOKEN"')
    assert SHAPED not in ran.err + ok("db", "export").out

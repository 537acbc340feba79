"""The loops hold an attempt to the repo's checks, as far as those passed before it."""

import pytest

from tests.support.run import ratchet
from tests.support.torque import BREAKING, HARMLESS, TEST_COMMAND, furnish, in_turn, torque

NO_PRINT = "! grep -q print src/app.py"
PRINTING = "echo 'def show(): print(1)' >> src/app.py; echo Add show"


def gates(**rows):
    header = "| Order | Gate | Command | Pass condition |\n|---|---|---|---|\n"
    lines = [f"| 1 | {name} | `{command}` | exit 0 |\n" for name, command in rows.items()]
    return {"GATES.md": header + "".join(lines)}


def rulings(ran):
    return [(each["status"], each["judge"]) for each in ran.json["attempts"]]


@pytest.mark.parametrize("files", [gates(lint=NO_PRINT), {"Makefile": f"lint:\n\t{NO_PRINT}\n"}])
def test_a_click_that_fails_the_lint_gate_does_not_land(repo, files):
    furnish(repo, **files)
    ran = torque(in_turn(PRINTING, HARMLESS), "--json", clicks=2)
    assert rulings(ran) == [("discarded", "gates"), ("kept", "scan")]


def test_a_gate_that_was_already_red_is_left_out_and_the_rest_hold(repo):
    furnish(repo, **gates(types="false", lint=NO_PRINT))
    ran = torque(in_turn(PRINTING, HARMLESS), "--json", clicks=2)
    assert rulings(ran) == [("discarded", "gates"), ("kept", "scan")]
    assert "`false` exited 1 before any change" in ran.err


def test_the_test_gate_is_the_test_command(repo):
    furnish(repo, **gates(test=TEST_COMMAND), **{"ratchet.toml": ""})
    assert rulings(torque(BREAKING, "--json")) == [("discarded", "tests")]


def test_the_configured_test_command_takes_the_place_of_the_test_gate(repo):
    furnish(repo, **gates(test="! grep -q LIMIT src/app.py"))
    assert torque(HARMLESS).code == 0


@pytest.mark.parametrize("files", [gates(test="false"), {"GATES.md": "No table.\n"}])
def test_detection_stands_in_for_gates_that_cannot_serve(repo, files):
    repo.commit({"src/app.py": "", "Makefile": f"test:\n\t{NO_PRINT}\n", **files})
    ran = torque(PRINTING, "--json")
    assert rulings(ran) == [("discarded", "tests")]
    assert "`false` exited 1" in ran.err or "GATES.md" in ran.err


def test_a_test_gate_that_needs_an_earlier_row_still_holds(repo):
    rows = gates(build="touch built", e2e=f"test -e built && {NO_PRINT}")
    repo.commit({"src/app.py": "", "Makefile": "test:\n\ttrue\n", **rows})
    assert rulings(torque(PRINTING, "--json")) == [("discarded", "gates")]


def test_a_click_cannot_rewrite_the_script_of_a_gate(repo):
    furnish(repo, **gates(lint="sh src/lint.sh"), **{"src/lint.sh": NO_PRINT})
    ran = torque(f"echo true > src/lint.sh; {PRINTING}", "--json")
    assert rulings(ran) == [("discarded", "test integrity")]


def evolve(*flags):
    return ratchet("evolve", "src/app.py", "--goal", "G", "--agent-command", PRINTING, *flags)


def test_evolve_keeps_nothing_that_fails_the_lint_gate(repo):
    furnish(repo, **gates(lint=NO_PRINT))
    ran = evolve("-n", 1, "--test", TEST_COMMAND)
    assert (ran.code, "gates: `! grep" in ran.out) == (1, True)


def test_evolve_names_the_repos_tests_when_it_has_none(repo):
    furnish(repo, **gates(test="sh all.sh"), **{"ratchet.toml": ""})
    assert "--test 'sh all.sh'" in evolve().out


def test_a_gate_that_formats_does_not_void_evolves_proof(repo):
    furnish(repo, **gates(format="echo >> src/app.py"))
    assert evolve("-n", 1, "--test", TEST_COMMAND).code == 0

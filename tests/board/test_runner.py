"""The runner: whom the guard may refuse, scratch folders, and runs that need no repeat."""

import pytest

from ratchet import store
from ratchet.board.caller import TERMINAL, Caller
from ratchet.board.run_logs import GateLog, ProofLog
from ratchet.board.runner import Origin, Runner
from ratchet.errors import RatchetError
from ratchet.vcs import checkout
from tests.support import torque
from tests.support.board import new
from tests.support.run import ok

FORMATTER = "echo formatted > README.md"  # main-tree stops this in the main checkout.
COUNTED = 'echo >> "$TMPDIR/runs"; test ! -e "$TMPDIR/flaky"'


def caller_in(repo, session=TERMINAL):
    return Caller(checkout.find(str(repo.path)), session)


@pytest.mark.parametrize(
    ("origin", "session"),
    [(Origin.ARGUMENT, TERMINAL), (Origin.ARGUMENT, "agent"), (Origin.EDITABLE, "agent")],
)
def test_the_guard_refuses_what_an_agent_could_choose(repo, origin, session):
    with pytest.raises(RatchetError, match="main-tree"):
        Runner(caller_in(repo, session), str(repo.path), origin, 30).require_allowed(FORMATTER)


@pytest.mark.parametrize(
    ("origin", "session"), [(Origin.EDITABLE, TERMINAL), (Origin.OWNER, "agent")]
)
def test_the_owners_commands_run(repo, origin, session):
    assert Runner(caller_in(repo, session), str(repo.path), origin, 30).run(FORMATTER).passed
    assert (repo.path / "README.md").read_text() == "formatted\n"


def test_a_configured_test_command_needs_no_venv_even_if_an_agent_starts_the_loop(repo):
    torque.furnish(repo, **{".gitignore": ".venv/\n", "pyproject.toml": ""})
    repo.commit({"ratchet.toml": '[loop]\ndefaults.test_command = "pytest"\n'})
    repo.write(".venv/pyvenv.cfg", "")
    repo.write(".venv/bin/pytest", f"#!/bin/sh\n{torque.TEST_COMMAND}\n").chmod(0o755)
    as_proof = Runner(caller_in(repo), str(repo.path), Origin.ARGUMENT, 30)
    with pytest.raises(RatchetError, match="python-venv"):
        as_proof.require_allowed("pytest")
    ok("torque", "-n", 1, "--agent-command", torque.HARMLESS, env={"RATCHET_SESSION_ID": "agent"})


def test_a_scratch_worktree_is_hashed_and_gets_extra_variables(repo):
    aside = repo.worktree("aside")
    aside.commit({"only-here.txt": "1\n"})
    env = {"RATCHET_PORT": "4100", "APP_TOKEN": "made-up-value"}
    runner = Runner(None, str(aside.path), Origin.OWNER, 30, env)
    ran = runner.run("cat only-here.txt; echo $RATCHET_PORT $APP_TOKEN")
    assert (ran.tail, ran.content) == ("1\n4100 ***", aside.git("rev-parse", "HEAD^{tree}"))


def test_a_key_longer_than_the_tail_is_hidden(repo):
    command = "echo '-----BEGIN PRIVATE KEY-----'; seq -f 'HIDDEN%g' 100"
    assert "HIDDEN" not in Runner(None, str(repo.path), Origin.OWNER, 30).run(command).tail


@pytest.mark.parametrize("kind", ["proof", "gate"])
def test_only_a_pass_on_exactly_this_tree_spares_a_run(repo, scratch, kind):
    caller = caller_in(repo)
    log = GateLog(caller, "test", str(repo.path))
    if kind == "proof":
        task_id = new("T", "-c", "works")
        with store.reading() as db:
            log = ProofLog(caller, caller.task(db, task_id), 1)
    runner = Runner(caller, str(repo.path), Origin.OWNER, 30)

    def runs_so_far(command=COUNTED):
        assert runner.run_unless_passed(command, log).passed
        return (scratch / "tmp/runs").read_text().count("\n")

    assert [runs_so_far(), runs_so_far(), runs_so_far(f"{COUNTED} ")] == [1, 1, 2]
    repo.write("new.txt", "another tree\n")
    assert [runs_so_far(), runs_so_far()] == [3, 3]
    (scratch / "tmp/flaky").touch()
    assert not runner.run(COUNTED, record=log.add).passed
    (scratch / "tmp/flaky").unlink()
    assert runs_so_far() == 5

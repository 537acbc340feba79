"""What every command gets from the entry point: errors, exit codes and the output budget."""

import os
import subprocess

import click
import pytest

from ratchet import cli, errorlog
from ratchet.cli import base, output
from ratchet.errors import RatchetError
from tests.support.run import ROOT, ok, ratchet

LINES = [f"line {number}" for number in range(61)]
AGENT = {"RATCHET_SESSION_ID": "s"}


@pytest.fixture
def command(monkeypatch):
    """Make `ratchet demo` run a given function."""

    def use(function):
        made = click.command("demo", cls=base.Command, example="")(base.json_option(function))
        monkeypatch.setattr(cli.root, "get_command", lambda ctx, name: made)

    return use


@pytest.mark.parametrize(
    ("args", "advice"),
    [
        (["instal"], "Did you mean 'install'?"),
        (["install", "lnk"], "Did you mean 'link'?"),
        ([""], "No such command"),
        (["help"], "No such command 'help'. See `ratchet --help`."),
        (["guard"], "Did you mean 'guardrails'?"),
        (["task", "lsit"], "Did you mean 'list'?"),
        (["task", "done", "1"], "Run `ratchet task status ID done`."),
        (["task", "new", "Port", "it"], "(it). Put text that has spaces in quotes. See"),
        (["completion"], "bash, zsh, fish. See"),
        (["task", "list", "--limit", "x" * 5000], "See `ratchet task list --help`."),
        (["init", "--forse"], "See `ratchet init --help`."),
        (["init", ".", "a\nb"], "See `ratchet init --help`."),
    ],
)
def test_bad_usage_is_one_line_and_exit_2(args, advice):
    ran = ratchet(*args)
    assert (ran.code, ran.out, ran.err.count("\n")) == (2, "", 1)
    assert advice in ran.err


@pytest.mark.parametrize("args", [["task", "list"], ["doctor"], ["map"], ["init"], ["usage"]])
def test_a_removed_folder_is_named_as_the_cause(scratch, args, monkeypatch, capsys):
    (scratch / "gone").mkdir()
    monkeypatch.chdir(scratch / "gone")
    (scratch / "gone").rmdir()
    assert cli.run(args) != 0
    assert "The current folder has been removed" in capsys.readouterr().err


def test_a_bare_group_prints_its_help():
    assert ok().out == ok("--help").out
    assert "link" in ok("install").out


@pytest.mark.parametrize(
    ("error", "code", "said"),
    [
        (RatchetError("No.\nDo that."), 1, "ratchet: No. Do that."),
        (OSError(28, "No space left on device", "/f"), 1, "/f: No space left on device."),
        (KeyboardInterrupt(), 130, "Interrupted."),
        (KeyError("oops"), 70, "A bug in ratchet"),
    ],
)
def test_a_failure_is_one_line(command, error, code, said):
    def fail():
        raise error

    command(fail)
    ran = ratchet("demo")
    assert (ran.code, ran.err.strip().count("\n")) == (code, 0)
    assert said in ran.err
    assert len(errorlog.entries()) == (code == 70)


def test_a_closed_pipe_is_no_error():
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run(
        [ROOT / "bin" / "ratchet", "init", "--help"], stdout=writer, stderr=subprocess.PIPE
    )
    os.close(writer)
    assert (done.returncode, done.stderr) == (0, b"")


@pytest.mark.parametrize(("args", "env"), [(["demo"], AGENT), (["--session", "s", "demo"], {})])
def test_long_output_in_a_session_goes_to_a_file(command, state, args, env):
    command(lambda: output.show(LINES))
    ran = ok(*args, env=env)
    (saved,) = (state / "out").iterdir()
    assert (ran.out.splitlines(), saved.read_text().splitlines()) == (LINES[:20], LINES)
    assert str(saved) in ran.err


def test_what_is_never_cut(command, scratch):
    command(lambda: output.show(LINES, data=LINES))
    assert ok("demo").out.splitlines() == LINES
    assert ok("demo", "--full", env=AGENT).out.splitlines() == LINES
    assert ok("demo", "--json", env=AGENT).json == LINES
    (scratch / "a file").write_text("")
    assert (
        ok("demo", env=AGENT | {"RATCHET_HOME": os.path.abspath("a file")}).out.splitlines()
        == LINES
    )
    command(lambda: output.show(LINES[:60]))
    assert ok("demo", env=AGENT).out.splitlines() == LINES[:60]

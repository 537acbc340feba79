"""Commands for elsewhere are walked without a look at this machine."""

import os

import pytest

from ratchet.shell import UNKNOWN, walker
from ratchet.shell.programs import outputs


def last_run(command, folder):
    return walker.runs_of(command, str(folder))[-1]


def test_the_outer_run_is_local_and_the_inner_one_is_not(tmp_path):
    runs = walker.runs_of("ssh db uptime; ls", str(tmp_path))
    assert [(run.name, run.remote) for run in runs] == [
        ("ssh", ""),
        ("sh", "db"),
        ("uptime", "db"),
        ("ls", ""),
    ]


def test_variables_here_are_not_known_there(tmp_path, monkeypatch):
    monkeypatch.setenv("STAGE", "local")
    run = last_run("export A=1; docker exec -e B=2 web sh -c 'echo $STAGE $A $B ~'", tmp_path)
    assert run.argv[1:] == [UNKNOWN, UNKNOWN, "2", "/~"]


def test_standard_input_is_passed_through(tmp_path):
    run = last_run("echo 'SELECT 1' | ssh host docker exec -i db psql", tmp_path)
    assert (run.name, outputs.text_of(run.streams.stdin)) == ("psql", "SELECT 1\n")


def test_a_listing_from_there_names_no_file_here(tmp_path):
    (tmp_path / "mine").touch()
    assert last_run("rm $(ssh host ls)", tmp_path).argv == ["rm", UNKNOWN]


@pytest.mark.parametrize(
    "line",
    ["rm -rf /etc/*", "cd -P /etc && cp -n a /etc", "find /etc -name x -delete", "[ -d /etc ]",
     "rm $(ls /etc) $(realpath /etc)", "git -C /etc someword", "sh /etc/x", "ls ~root > /etc/y"],
)  # fmt: skip
def test_no_file_here_is_looked_at(line, tmp_path, monkeypatch):
    command = f"ssh host '{line}'"
    last_run(command, tmp_path)  # Loads the modules.
    looked_at = []
    with monkeypatch.context() as patch:
        for name in ("stat", "lstat", "listdir"):
            real = getattr(os, name)
            patch.setattr(os, name, lambda path, real=real: looked_at.append(path) or real(path))
        last_run(command, tmp_path)
    assert looked_at == []

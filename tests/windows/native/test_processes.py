"""Starting and ending programs on Windows."""

import _winapi
import json
import subprocess
import sys
import time
from pathlib import Path

import pytest

from ratchet import process
from ratchet.board.worktrees.repointing import repoint
from ratchet.delivery.herd.agents import prompt_file
from ratchet.errors import RatchetError
from ratchet.files import folders
from tests.support.run import ROOT
from tests.windows.wine_git import IS_WINE, write_launcher

SLEEPER = "import time; time.sleep(300)"
PARENT = (
    "import subprocess, sys; "
    f"child = subprocess.Popen([sys.executable, '-c', {SLEEPER!r}]); "
    "print(child.pid, flush=True)"
)
WORKER = [sys.executable, "-c", f"{PARENT}; child.wait()"]


def ends(pid):
    try:
        handle = _winapi.OpenProcess(_winapi.SYNCHRONIZE, False, pid)
    except OSError:
        return True
    return _winapi.WaitForSingleObject(handle, 30_000) == _winapi.WAIT_OBJECT_0


def printed_pid(log):
    deadline = time.monotonic() + 60
    while not log.read_bytes().endswith(b"\n"):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return int(log.read_bytes())


def test_a_killed_herd_takes_its_workers_and_their_children_along(scratch):
    log = scratch / "log"
    log.touch()
    herd = (
        "import os, pathlib, sys; from ratchet.worker import program; "
        f"worker = program.Running({WORKER!r}, '.', os.environ, pathlib.Path({str(log)!r})); "
        "sys.stdin.read()"
    )
    with subprocess.Popen([sys.executable, "-c", herd], cwd=ROOT, stdin=subprocess.PIPE) as running:
        grandchild = printed_pid(log)
        running.kill()
    assert ends(grandchild)


def test_what_a_finished_program_left_running_is_ended():
    ran = process.run([sys.executable, "-c", PARENT], timeout=60, end_children=True)
    assert ran.ok
    assert ends(int(ran.text))


def test_a_program_is_stopped_by_what_it_prints():
    ran = process.run(WORKER, timeout=60, stop_when=lambda printed: printed.endswith(b"\n"))
    assert ran.was_stopped
    assert ends(int(ran.text))


def test_a_timeout_ends_the_program():
    assert process.run([sys.executable, "-c", SLEEPER], timeout=0.5).timed_out


def test_a_detached_program_outlives_its_starter(scratch):
    log = scratch / "log"
    log.touch()
    late = (
        "import os, time\nwhile not os.path.exists('go'): time.sleep(0.05)\n"
        "open('log', 'w').write('1\\n')"
    )
    starter = (
        f"import sys; sys.path.append({str(ROOT)!r}); from ratchet import process; "
        f"process.start_detached([sys.executable, '-c', {late!r}])"
    )
    subprocess.run([sys.executable, "-c", starter], check=True)
    (scratch / "go").touch()
    assert printed_pid(log) == 1


@pytest.mark.parametrize("name", ["sh", "bash"])
def test_a_shell_is_git_bash_though_another_is_first_on_path(name, scratch, monkeypatch):
    write_launcher(scratch / "System32" / f"{name}.exe", sys.executable, "print('WSL')")
    monkeypatch.setenv("PATH", str(scratch / "System32"), prepend=";")
    assert process.run([name, "-c", "echo $((6 * 7))"], timeout=60).text == "42"


def test_a_long_prompt_reaches_a_program_and_a_batch_file(scratch):
    prompt = '100% of "%PATH%" & more\n' * 2000
    (scratch / "echo.py").write_text("import sys; sys.stdout.buffer.write(sys.stdin.buffer.read())")
    (scratch / "agent.cmd").write_text(f'@"{sys.executable}" echo.py %*\n')
    for start in ([sys.executable, "echo.py"], [str(scratch / "agent.cmd")]):
        argv, file = [*start, prompt], scratch / "issue.prompt"
        assert prompt_file.is_needed(argv, argv[0])
        argv = prompt_file.move_out(argv, prompt, file)
        assert process.run(argv, timeout=60, stdin=file.read_bytes()).stdout == prompt.encode()


def test_a_batch_file_is_not_given_text_that_it_would_run(scratch):
    (scratch / "agent.cmd").write_text("@echo %*\n")
    with pytest.raises(RatchetError, match="batch file"):
        process.run([str(scratch / "agent.cmd"), "a&b"], timeout=60)


def test_text_reaches_the_program_behind_a_shim_from_npm(scratch, monkeypatch):
    source = "import json, sys; print(json.dumps(sys.argv[1:]))"
    write_launcher(scratch / "npm" / "lib" / "agent.exe", sys.executable, source)
    (scratch / "npm" / "agent.cmd").write_text('@"%dp0%\\lib\\agent.exe"   %*\n')
    monkeypatch.setenv("PATH", str(scratch / "npm"), prepend=";")
    text = '100% of "%PATH%" & more\n' * 500
    assert json.loads(process.run(["agent", text], timeout=60).text) == [text]


def test_a_copied_launcher_starts_the_python_of_its_own_venv(scratch):
    old, new = scratch / "main", scratch / "my tree"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", new], check=True)
    tool = new / "Scripts" / "tool.exe"
    write_launcher(tool, old / "Scripts" / "python.exe", "import sys; print(sys.prefix)")
    repoint(str(new), {str(old): str(new)})
    assert Path(process.run([str(tool)], timeout=60).checked().text.strip()) == new


def test_read_only_files_are_removed(scratch):
    (scratch / "tree" / "objects").mkdir(parents=True)
    (scratch / "tree" / "objects" / "ab").touch()
    (scratch / "tree" / "objects" / "ab").chmod(0o444)
    folders.remove(scratch / "tree")
    assert not (scratch / "tree").exists()


@pytest.mark.skipif(IS_WINE, reason="Wine cannot make a junction")
def test_a_junction_is_a_link_that_removal_does_not_follow(scratch):
    for name in ("tree", "venv-copy"):
        (scratch / name).mkdir()
    (scratch / "venv-copy" / "file").touch()
    link = scratch / "tree" / ".venv"
    folders.link(link, "../venv-copy")
    assert folders.is_link(link)
    assert Path(folders.target_of(str(link))) == scratch / "venv-copy"
    folders.remove(scratch / "tree")
    assert not (scratch / "tree").exists()
    assert (scratch / "venv-copy" / "file").exists()

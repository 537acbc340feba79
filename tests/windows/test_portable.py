"""The logic behind ratchet's ways on Windows, as far as any system can run it."""

import io
import os
import zipfile
from pathlib import Path

import pytest

from ratchet import windows
from ratchet.board.worktrees import dependencies
from ratchet.board.worktrees.repointing import repoint
from ratchet.delivery.herd.agents import prompt_file
from ratchet.errors import RatchetError
from ratchet.files import folders
from ratchet.setup import link
from tests.support.run import ok


@pytest.fixture
def git_bash(scratch, monkeypatch):
    git = scratch / "Program Files" / "Git"
    (git / "bin").mkdir(parents=True)
    (git / "bin" / "bash.exe").touch()
    monkeypatch.setenv("GIT_EXEC_PATH", str(git / "mingw64" / "libexec" / "git-core"))
    return git / "bin" / "bash.exe"


def test_shells_are_the_bash_beside_git_and_never_the_one_on_path(git_bash):
    for name in ("sh", "bash"):
        assert windows.with_git_bash([name, "-c", "x"]) == [str(git_bash), "-c", "x"]
    assert windows.with_git_bash(["git", "status"]) == ["git", "status"]
    assert windows.with_git_bash(["/usr/bin/env", "node"])[0] == str(git_bash)


def test_the_bash_that_claude_code_was_told_of_comes_first(git_bash, scratch, monkeypatch):
    monkeypatch.setenv("CLAUDE_CODE_GIT_BASH_PATH", str(scratch / "bash.exe"))
    assert windows.git_bash() == str(git_bash)
    (scratch / "bash.exe").touch()
    assert windows.git_bash() == str(scratch / "bash.exe")


def test_without_git_a_bash_in_the_current_folder_is_not_taken(scratch, monkeypatch):
    (scratch / "bin").mkdir()
    (scratch / "bin" / "bash.exe").touch()
    monkeypatch.setenv("PATH", str(scratch / "bin"))
    with pytest.raises(RatchetError, match="Install Git for Windows"):
        windows.git_bash()


@pytest.fixture
def project(repo, monkeypatch):
    """A project with dependencies, on a system that refuses symbolic links and allows junctions."""
    repo.commit({".gitignore": ".venv\nnode_modules\n", "packages/own/index.js": "own"})
    repo.write(".venv/pyvenv.cfg", "home = x")
    repo.write("node_modules/.package-lock.json", "{}")
    store = repo.write("node_modules/.pnpm/left-pad/index.js", "pad").parent
    (repo.path / "node_modules" / "left-pad").symlink_to(store)
    (repo.path / "node_modules" / "own").symlink_to(repo.path / "packages" / "own")
    symlink = os.symlink

    def make_junction(target, path):
        assert os.path.isabs(target)
        assert os.path.isdir(target)
        symlink(target, path)

    def refuse(*_, **__):
        raise OSError("A required privilege is not held by the client")

    monkeypatch.setattr(os, "symlink", refuse)
    monkeypatch.setattr(folders, "USES_JUNCTIONS", True)
    monkeypatch.setattr(folders, "_make_junction", make_junction)
    return repo


def test_a_loop_borrows_dependencies_without_symbolic_links(project, scratch):
    tree, copies = project.worktree("try").path, scratch / "copies"
    dependencies.lend(str(project.path), str(copies), str(tree))
    assert (tree / ".venv").resolve() == copies / ".venv"
    assert (tree / "node_modules/left-pad").resolve() == copies / "node_modules/.pnpm/left-pad"
    assert (tree / "node_modules/own").resolve() == tree / "packages/own"
    assert (tree / "node_modules/.package-lock.json").read_text() == "{}"

    folders.remove(tree)
    assert not tree.exists()
    assert (copies / ".venv/pyvenv.cfg").exists()


def test_a_checkout_gets_its_own_copies_without_symbolic_links(project, scratch):
    tree = project.worktree("task").path
    dependencies.copy_into(str(project.path), str(tree), str(scratch / "spare"))
    assert (tree / "node_modules/left-pad").resolve() == tree / "node_modules/.pnpm/left-pad"
    assert (tree / "node_modules/own").resolve() == tree / "packages/own"


def launcher(python):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as script:
        script.writestr(zipfile.ZipInfo("__main__.py"), "print('hello')")
    return b"MZ\0\0#!not this\0" + b"#!" + python + b"\n" + archive.getvalue()


def test_a_copy_of_a_windows_venv_names_its_own_checkout():
    files = {
        "Scripts/pytest.exe": launcher(rb"C:\app\.venv\Scripts\python.exe"),
        "Scripts/other.exe": b"MZ\0C:\\app\\built-here\0",
        "Scripts/activate.bat": rb"set VIRTUAL_ENV=C:\app\.venv",
        "Lib/site-packages/__editable___app_finder.py": rb"MAPPING = {'app': 'C:\\app\\src'}",
        "Lib/site-packages/app.dist-info/direct_url.json": b'{"url": "file:///C:/app"}',
    }
    for name, content in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(content)
    for _ in range(2):
        repoint(".", {r"C:\app": r"C:\app\my tree"})
    assert [Path(name).read_bytes() for name in files] == [
        launcher(rb'"C:\app\my tree\.venv\Scripts\python.exe"'),
        files["Scripts/other.exe"],
        rb"set VIRTUAL_ENV=C:\app\my tree\.venv",
        rb"MAPPING = {'app': 'C:\\app\\my tree\\src'}",
        b'{"url": "file:///C:/app/my tree"}',
    ]


@pytest.fixture
def tools(scratch, monkeypatch):
    """A folder that is all of PATH."""
    (scratch / "tools").mkdir()
    monkeypatch.setenv("PATH", str(scratch / "tools"))
    return scratch / "tools"


def test_a_command_from_npm_is_started_without_cmd(tools):
    (tools / "node.exe").touch()
    (tools / "codex.cmd").write_text('@ECHO off\n"%_prog%"  "%dp0%\\lib\\codex.js" %*\n')
    (tools / "claude.cmd").write_text('@ECHO off\n"%dp0%\\lib\\claude.exe"   %*\n')
    text = '100% "text"\n& more'
    codex = [str(tools / "node.exe"), str(tools / "lib" / "codex.js"), text]
    assert windows.command(["codex", text], None, None) == codex
    assert windows.command(["claude", text], None, None) == [str(tools / "lib/claude.exe"), text]


@pytest.mark.parametrize("text", ["%PATH%", "a & b", 'a "b"', "one\ntwo"])
def test_any_other_batch_file_gets_only_plain_arguments(tools, text):
    (tools / "agent.bat").write_text("@other %*\n")
    assert windows.command(["agent", "a b"], None, None) == [str(tools / "agent.bat"), "a b"]
    with pytest.raises(RatchetError, match="batch file"):
        windows.command(["agent", text], None, None)


def test_a_program_in_the_repo_does_not_pass_for_one_on_path(tools, scratch, monkeypatch):
    monkeypatch.setenv("PATH", ".", prepend=os.pathsep)
    (scratch / "git.cmd").touch()
    (tools / "git.exe").touch()
    assert windows.command(["git"], str(scratch), None) == [str(tools / "git.exe")]


@pytest.mark.parametrize(
    ("prompt", "program", "is_needed"),
    [
        ("x" * 25_000, "agent.exe", False),
        ("x" * 33_000, "agent.exe", True),
        ('"' * 17_000, "agent.exe", True),  # Each is escaped.
        ("🙂" * 17_000, "agent.exe", True),  # Each counts twice.
        ("one\ntwo", "agent.cmd", True),
    ],
    ids=["fits", "long", "quotes", "emoji", "batch"],
)
def test_which_prompts_a_command_line_cannot_carry(monkeypatch, prompt, program, is_needed):
    monkeypatch.setattr(prompt_file, "_IS_WINDOWS", True)
    assert prompt_file.is_needed([program, prompt], program) == is_needed


def test_the_link_comes_with_a_script_for_powershell(monkeypatch):
    monkeypatch.setattr(link, "_IS_WINDOWS", True)
    for _ in range(2):
        ok("install", "link")
    assert sorted(os.listdir(link.path().parent)) == ["ratchet", "ratchet.ps1"]
    ok("install", "link", "--remove")
    assert os.listdir(link.path().parent) == []

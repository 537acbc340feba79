"""Ratchet as people install it, with none of the development tools."""

import sys
import zipfile

import pytest

from tests.hosts.claude import bash, tool
from tests.support.plugin import files_under
from tests.support.repo import Repo
from tests.support.run import spawn
from tests.support.ui import Ui

pytestmark = pytest.mark.hosts


def must(*argv, **options):
    ran = spawn(argv, **options)
    assert ran.code == 0, ran.out + ran.err
    return ran


def build_wheel(source, scratch):
    """`build` makes the wheel from the sdist, so this tries both."""
    must(sys.executable, "-m", "build", "--no-isolation", "--outdir", scratch / "dist", source.path)
    (wheel,) = (scratch / "dist").glob("*.whl")
    return wheel


def test_the_wheel_holds_the_plugin_and_the_migrations(source, scratch):
    folders = [".claude-plugin", "agents", "bin", "commands", "hooks", "migrations", "skills"]
    pins = [f"requirements/{name}.txt" for name in ("runtime", "mcp", "pdf", "ui")]
    wanted = source.git("ls-files", *folders, *pins).splitlines()
    source.write("migrations/__pycache__/env.pyc", "")
    with zipfile.ZipFile(build_wheel(source, scratch)) as wheel:
        bundled = [name.partition("ratchet/bundled/")[2] for name in wheel.namelist()]
        templates = source.git("ls-files", "ratchet/delivery/install/templates").splitlines()
        assert set() < set(templates) <= set(wheel.namelist())
    assert sorted(filter(None, bundled)) == sorted(wanted)


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_an_installed_package_runs_the_demo_and_guards_claude(
    claude, source, scratch, state, origin
):
    package = build_wheel(source, scratch) if origin == "wheel" else f"git+{source.path.as_uri()}"
    venv = scratch / "a venv"
    must("python3", "-m", "venv", "--without-pip", venv)
    must(sys.executable, "-m", "pip", "--python", venv, "install", "--no-compile", package)
    source.path.rename(scratch / "gone")
    ratchet = venv / "bin" / "ratchet"

    assert "[ratchet guardrail:" in must(ratchet, "demo").out
    assert not state.exists()

    planned = Repo.create(scratch / "home" / "planned")
    assert "wrote GATES.md" in must(ratchet, "deliver", "init", cwd=planned.path).out

    must(ratchet, "install", "claude", env={"CLAUDE_CONFIG_DIR": claude.config})
    repo = Repo.create(scratch / "home" / "work", {"README.md": ""})
    run = claude.session(prompt="/ratchet:init", cwd=repo.path, allow=None)
    assert f"wrote {repo.path}/ratchet.toml" in run.first_request()
    read_secrets = tool("Read", file_path=str(repo.write(".env", "KEY=1\n")))
    run = claude.session([read_secrets, bash("ratchet task new 'From the agent'")], cwd=repo.path)
    assert "ratchet:ratchet-tasks" in run.first_request()
    denied, created = run.tool_results()
    assert "[ratchet guardrail:" in denied
    assert "T-0001  From the agent" in created
    assert [path.name for path in (state / "runtime").iterdir()] == ["interpreters"]

    must(ratchet, "install", "claude", "--remove", env={"CLAUDE_CONFIG_DIR": claude.config})
    run = claude.session([bash("touch .env")], cwd=repo.path)
    assert (repo.path / ".env").exists()
    assert "ratchet:ratchet-tasks" not in run.first_request()


def test_a_checkout_runs_the_demo_with_only_python_and_git(machine, source, scratch, state):
    assert "[ratchet guardrail:" in must(source.path / "bin" / "ratchet", "demo").out
    assert [path.name for path in (scratch / "home").iterdir()] == [".ratchet"]
    assert [path.name for path in state.iterdir()] == ["runtime"]
    assert files_under(scratch / "tmp") == {}


@pytest.mark.parametrize("origin", ["wheel", "checkout"])
def test_the_web_page_is_served_with_none_of_the_development_tools(
    machine, source, scratch, origin
):
    """The wheel depends on the page's libraries, and a checkout fetches them on first use."""
    static = [path.name for path in (source.path / "ratchet" / "web" / "static").iterdir()]
    ratchet = source.path / "bin" / "ratchet"
    if origin == "wheel":
        wheel, venv = build_wheel(source, scratch), scratch / "venv"
        must("python3", "-m", "venv", "--without-pip", venv)
        must(sys.executable, "-m", "pip", "--python", venv, "install", "--no-compile", wheel)
        source.path.rename(scratch / "gone")
        ratchet = venv / "bin" / "ratchet"
    repo = Repo.create(scratch / "home" / "work")
    with Ui(repo.path, "--no-open", command=ratchet) as ui:
        assert "Nothing needs you" in ui.get("/").text
        assert {ui.get(f"/static/{name}").status_code for name in static} == {200}

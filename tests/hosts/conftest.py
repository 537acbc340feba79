import os
import platform
import shutil
import sys

import pytest

from tests.hosts import offline
from tests.hosts.claude import Claude
from tests.hosts.codex import Codex
from tests.hosts.copilot import Copilot
from tests.hosts.opencode import OpenCode
from tests.support import plugin
from tests.support.repo import Repo
from tests.support.run import ROOT, spawn

DOWNLOADS = ROOT / ".hosts"
REMOTE = "https://example.invalid/ratchet.git"


@pytest.fixture
def machine(scratch, monkeypatch):
    """A new user's machine: a bare Python, and the pinned wheels in place of an index."""
    assert (DOWNLOADS / "wheels").is_dir(), "run `scripts/check --hosts`"
    plugin.use_bare_python(scratch, monkeypatch, DOWNLOADS / "wheels")


@pytest.fixture
def source(scratch):
    """This project, as it is on disk, in a git repo of its own."""
    copy = Repo(plugin.copy_plugin(scratch / "source"))
    copy.git("init", "-q", "-b", "main")
    copy.commit()
    return copy


@pytest.fixture
def _no_network():
    if not shutil.which("unshare") or spawn([*offline.unshare(), "true"]).code:
        pytest.skip("a client is only run in a network namespace, and none can be made here")


@pytest.fixture
def codex(machine, _no_network):
    found = list(DOWNLOADS.glob("node_modules/@openai/codex-*/vendor/*/bin/codex"))
    assert found, "run `scripts/check --hosts`"
    return Codex(found[0], dict(os.environ))


def _npm_platform():
    processor = {"x86_64": "x64", "aarch64": "arm64"}[platform.machine()]
    return f"{sys.platform}-{processor}"


@pytest.fixture
def copilot(_no_network):
    executable = DOWNLOADS / "node_modules" / "@github" / f"copilot-{_npm_platform()}" / "copilot"
    assert executable.is_file(), "run `scripts/check --hosts`"
    return Copilot(executable, dict(os.environ))


@pytest.fixture
def opencode(_no_network):
    executable = DOWNLOADS / "node_modules" / f"opencode-{_npm_platform()}" / "bin" / "opencode"
    assert executable.is_file(), "run `scripts/check --hosts`"
    return OpenCode(executable, dict(os.environ))


@pytest.fixture
def claude(machine, _no_network):
    package = f"claude-code-{_npm_platform()}"
    executable = DOWNLOADS / "node_modules" / "@anthropic-ai" / package / "claude"
    assert executable.is_file(), "run `scripts/check --hosts`"
    # The scratch fixture has emptied the environment; what is in it now, the tests put there.
    return Claude(executable, dict(os.environ))


@pytest.fixture
def install_plugin(claude, source):
    """Install from a git remote, as users do. The client takes no file:// address."""

    def install(*, build_runtime=False):
        source.git("config", "--global", f"url.{source.path.as_uri()}.insteadOf", REMOTE)
        claude("plugin", "marketplace", "add", REMOTE)
        claude("plugin", "install", "ratchet@ratchet")
        if not build_runtime:
            claude.env["RATCHET_PYTHON"] = sys.executable

    return install

"""Tests that need a Windows Python. `scripts/check-wine` runs them under Wine.

The main suite's fixtures assume POSIX, so pytest is given `--confcutdir` for this folder.
"""

import os
import sys
import tempfile

import pytest

from tests.support.repo import Repo

if sys.platform != "win32":
    collect_ignore_glob = ["test_*.py"]


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    """Every test gets its own home, and no setting of ratchet's, git's or a host's."""
    for name in list(os.environ):
        if name.startswith(("RATCHET_", "CLAUDE", "CODEX_", "GIT_", "GITHUB_", "ANTHROPIC_")):
            monkeypatch.delenv(name)
    root = tmp_path.resolve()
    for name, value in {
        "HOME": root,
        "USERPROFILE": root,
        "TEMP": root,
        "WIN_PD_OVERRIDE_LOCAL_APPDATA": root / "cache",
        "RATCHET_UPKEEP": "off",
        "GIT_CONFIG_NOSYSTEM": "1",
        "GIT_AUTHOR_NAME": "Test",
        "GIT_AUTHOR_EMAIL": "test@example.invalid",
        "GIT_COMMITTER_NAME": "Test",
        "GIT_COMMITTER_EMAIL": "test@example.invalid",
    }.items():
        monkeypatch.setenv(name, str(value))
    monkeypatch.setattr(tempfile, "tempdir", str(root))
    monkeypatch.chdir(root)
    yield root
    errors = root / ".ratchet" / "logs" / "errors.log"
    assert not errors.exists(), errors.read_text(encoding="utf-8")


@pytest.fixture
def repo(scratch, monkeypatch):
    made = Repo.create(scratch / "my café")
    monkeypatch.chdir(made.path)
    return made

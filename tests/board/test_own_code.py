"""A command in a worktree imports that worktree's Python code."""

import pytest

from ratchet.board.worktrees import environment
from ratchet.vcs import checkout


@pytest.mark.parametrize(
    ("files", "added"),
    [
        (["src/app/__init__.py"], "src"),
        (["app/__init__.py"], ""),
        (["src/main.go"], None),
        (["src/app.py", "src/types.py"], None),
        (["src/app/__init__.py", ".venv/lib/python3.11/site-packages/app/__init__.py"], None),
    ],
)
def test_the_code_is_on_the_path_unless_it_would_hide_something(repo, monkeypatch, files, added):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    worktree = repo.worktree("work")
    for name in files:
        worktree.write(name, "")
    env = environment.for_worktree(checkout.find(str(worktree.path)))
    assert env.get("PYTHONPATH") == (None if added is None else str(worktree.path / added))

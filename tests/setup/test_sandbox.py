"""Claude Code's sandbox leaves the state folder read-only. Whoever meets that is told the cure."""

import json

import pytest

from tests.support import board, wired
from tests.support.run import ROOT, ok, ratchet, spawn

CURE = '"~/.ratchet" to `sandbox.filesystem.allowWrite`'


@pytest.mark.parametrize(
    ("sandbox", "is_told"),
    [
        ({"enabled": True}, True),
        ({"enabled": True, "filesystem": {"allowWrite": ["~/other"]}}, True),
        ({"enabled": True, "filesystem": {"allowWrite": ["~/.ratchet/"]}}, False),
        ({"enabled": False}, False),
        ("on", False),
    ],
)
def test_init_and_doctor_name_the_cure_while_it_is_needed(repo, sandbox, is_told):
    settings = wired.settings_file("claude")
    settings.parent.mkdir()
    settings.write_text(json.dumps({"sandbox": sandbox}))
    ok("install", "claude")
    assert (CURE in ok("init", "--force").err) == is_told
    assert (CURE in ratchet("doctor").out) == is_told


@pytest.mark.parametrize("has_board", [True, False])
def test_a_write_to_a_read_only_board_names_the_cure(repo, state, has_board):
    state.mkdir(exist_ok=True)
    if has_board:
        board.new()
    mount = 'mount --bind "$0" "$0" && mount -o remount,bind,ro "$0" && exec "$@"'
    confined = ["unshare", "--map-root-user", "--mount", "sh", "-c", mount, state]
    if spawn(["sh", "-c", '"$@"', "sh", *confined, "true"]).code:
        pytest.skip("no read-only mount can be made here")
    ran = spawn([*confined, ROOT / "bin" / "ratchet", "task", "new", "Port it"])
    assert (ran.code, ran.err.count("\n")) == (1, 1)
    assert CURE in ran.err

"""`ratchet board` and `ratchet status`."""

import json
import signal
import subprocess

import pytest
from rich.cells import cell_len

from ratchet.board import overview
from ratchet.board.caller import Caller
from ratchet.cli.board import board_picture
from ratchet.vcs import checkout
from tests.support.board import at, claimed, new, start
from tests.support.run import ROOT, ok

pytestmark = pytest.mark.usefixtures("repo")
HOSTILE = "[red]a[/x] :smile: \x1b[2J\nT-9 " + "語" * 200


def fill():
    start("a", env=at(0))
    claimed("a", "-c", "one", "-c", "two", title="Held", env=at(0))
    ok("task", "check", 1, 1, env=at(0))
    new("Waits", "--after", 1, "--ready", "-p", 1)
    new("Free", "--ready")


def test_a_pipe_gets_plain_lines():
    assert "empty" in ok("board").out
    fill()
    assert ok("board", env=at(90)).out.splitlines() == [
        "ready (2)",
        "  T-0002  ready        p1  Waits · after T-0001",
        "  T-0003  ready        p3  Free",
        "in_progress (1)",
        "  T-0001  in_progress  p3  Held  (1/2) · a (orphaned)",
    ]


def test_a_long_column_is_cut_unless_all_is_asked_for():
    ok("task", "import", "-", stdin='{"title": "x"}\n' * 11)
    assert "and 3 more" in ok("board").out
    assert ok("board", "--full").out.count("T-00") == 11
    backlog = ok("board", "--json").json["columns"][0]
    assert (backlog["status"], backlog["total"], len(backlog["tasks"])) == ("backlog", 11, 11)


@pytest.mark.parametrize("width", [10, 40, 80, 140])
def test_the_picture_fits_and_shows_a_title_as_text(width, monkeypatch, capsys):
    fill()
    new(HOSTILE)
    monkeypatch.setenv("COLUMNS", str(width))
    board_picture.draw(overview.columns(Caller(checkout.find("."), "terminal"), 8))
    out = capsys.readouterr().out
    assert max(map(cell_len, out.splitlines())) <= width
    assert "\x1b" not in out
    assert width == 10 or all(text in out for text in ("[red]a[/x] :smile:", "1/2", "T-0003"))


def test_watching_prints_each_change_until_interrupted():
    new()
    argv = [ROOT / "bin" / "ratchet", "board", "--watch", "--json"]
    with subprocess.Popen(argv, stdout=subprocess.PIPE) as watcher:
        try:
            before = json.loads(watcher.stdout.readline())
            new()
            after = json.loads(watcher.stdout.readline())
        finally:
            watcher.send_signal(signal.SIGINT)
    assert [seen["columns"][0]["total"] for seen in (before, after)] == [1, 2]
    assert watcher.returncode == 0


def test_status_has_a_block_for_each_part_with_something_to_say(repo):
    assert len(ok("status").out.splitlines()) == 2
    fill()
    assert ok("status", env=at(1)).out.splitlines() == [
        "repo demo · branch main",
        "board: 2 ready · 1 in_progress",
        "  T-0001  in_progress  p3  Held  (1/2) · a (live)",
        "  next: T-0003  ready        p3  Free",
        "sessions: 1 live",
    ]
    data = ok("status", "--json", env=at(1)).json
    assert (data["board"]["counts"]["ready"], data["board"]["next"]["id"]) == (2, "T-0003")
    assert data["sessions"] == [{"id": "a", "state": "live"}]

    ok("task", "status", 3, "backlog")
    repo.write("ratchet.toml", "[repo]\nnonsense = 1\n")
    out = ok("status").out
    assert "next: none" in out
    assert "\nconfig: " in out

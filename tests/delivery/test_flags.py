"""Review flags in a pull request's description, and their acceptance in a review's text."""

from types import SimpleNamespace

import pytest

from ratchet.board.caller import TERMINAL, Caller
from ratchet.board.flags import Flag
from ratchet.delivery import flags
from ratchet.vcs import checkout


def test_a_new_submission_replaces_the_flags_in_a_description():
    first = flags.described("Closes #1", [Flag("tests-weakened", "it removed a test")])
    assert "it removed a test" in first
    assert "`Accept: tests-weakened`" in first
    assert flags.described(first, []) == "Closes #1"


@pytest.mark.parametrize(
    ("text", "is_held"),
    [("Fine.", True), ("I do not accept: tests-weakened", True), ("Accept: tests-weakened", False)],
)
def test_a_pull_request_waits_until_a_review_accepts(repo, monkeypatch, text, is_held):
    test = "def test_a():\n    assert a()\n"
    repo.commit({"tests/test_a.py": test, "ratchet.toml": "[review]\nstrict = true\n"})
    found = checkout.find(str(repo.path))
    main = found.head()
    repo.commit({"tests/test_a.py": test.replace("assert a()", "pass")})
    monkeypatch.setattr(flags, "fresh_main", lambda backend: main)
    backend = SimpleNamespace(
        name="github", caller=Caller(found, TERMINAL), fetch=lambda name: None
    )
    change = SimpleNamespace(branch="work", head=found.head())
    review = SimpleNamespace(text=f"Read it.\r\n{text}", human=True)
    assert bool(flags.objection(backend, 1, change, [review], set())) is is_held

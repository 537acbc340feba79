"""Reading the queue parses no Markdown, whose parser alone would take a quarter of the budget."""

import pytest

from ratchet.files import markdown
from tests.support.board import new
from tests.support.run import ok


@pytest.mark.parametrize("command", ["status", "deliver next"])
def test_a_task_with_its_own_criteria_is_listed_without_parsing(repo, monkeypatch, command):
    repo.commit({"GATES.md": "# Gates\n"})
    new("T", "-c", "works", "--body", "## Acceptance criteria\n\n- [ ] works", "--ready")
    monkeypatch.delattr(markdown, "parse")
    assert '"ready"' in ok(*command.split(), "--json").out

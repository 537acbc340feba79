"""Where a hook cannot fork, another Python does its background work."""

import pytest

from ratchet.hook import accounting, background, budget_check
from ratchet.vcs import checkout
from tests.support import transcript
from tests.support.board import at, claimed, sql
from tests.support.herd import until


def recorded(kind):
    return sql("SELECT 1 FROM events WHERE kind LIKE ?", kind)


@pytest.mark.parametrize(
    ("job", "kind"),
    [(accounting.account, "usage.%"), (budget_check._check_under_lock, "budget.spent")],
)
def test_another_python_does_the_job(repo, state, job, kind):
    claimed("a", "--budget", "0.01", env=at(0))
    (state / "budgets").mkdir(exist_ok=True)
    response = transcript.response("one", 1, transcript.usage(input=1000, output=100_000))
    transcript.write("a", response, cwd=repo.path)
    assert not recorded(kind)

    background._start_python(job, "a", checkout.find("."), True)

    until(lambda: recorded(kind))
    assert not (state / "logs" / "errors.log").exists()

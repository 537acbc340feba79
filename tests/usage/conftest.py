import pytest

from tests.support.transcript import stamp


@pytest.fixture(autouse=True)
def _a_day_later(repo, monkeypatch):
    monkeypatch.setenv("RATCHET_NOW", stamp(24 * 60))

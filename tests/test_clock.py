import pytest

from ratchet import clock
from ratchet.errors import UsageError


@pytest.mark.parametrize(
    ("now", "stamp"),
    [
        ("2026-01-31T09:00:00+02:00", "2026-01-31T07:00:00.000Z"),
        ("2026-01-31t09:00:59.9996z", "2026-01-31T09:01:00.000Z"),
        ("2026-01-31", "2026-01-31T00:00:00.000Z"),
    ],
)
def test_the_clock_can_be_replaced(monkeypatch, now, stamp):
    monkeypatch.setenv("RATCHET_NOW", now)
    assert clock.stamp() == stamp


def test_a_bad_time_names_the_variable(monkeypatch):
    monkeypatch.setenv("RATCHET_NOW", "soon")
    with pytest.raises(UsageError, match="RATCHET_NOW"):
        clock.now()


def test_windows(monkeypatch):
    monkeypatch.setenv("RATCHET_NOW", "2026-01-31T00:00:00Z")
    assert clock.since("2w") == clock.since("14D") == clock.since("2026-01-17")
    assert clock.since("9" * 5000 + "h") == 0
    with pytest.raises(UsageError, match="7d"):
        clock.since("-1d")

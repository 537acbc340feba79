import pytest

from ratchet.files import lock


def test_a_lock_has_one_holder_at_a_time():
    second = lock.held("lock", wait=0, doing="sweeping")
    with lock.held("lock", wait=0, doing="-"), pytest.raises(lock.Busy, match="still sweeping"):
        second.__enter__()
    with lock.held("lock", wait=0, doing="-"):
        pass

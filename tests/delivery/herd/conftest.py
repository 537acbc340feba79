import pytest

from tests.support.herd import Herd


@pytest.fixture
def herd(local):
    return Herd(local)

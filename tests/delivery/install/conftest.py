import pytest

from tests.support.run import ok


@pytest.fixture
def installed(repo):
    ok("deliver", "init")
    repo.commit()
    return repo

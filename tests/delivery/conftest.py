import pytest

from tests.support.delivery import LocalDesk


@pytest.fixture
def local(repo):
    return LocalDesk(repo)


@pytest.fixture(params=["local"])
def desk(request):
    return request.getfixturevalue(request.param)

import pytest

from tests.support.delivery import LocalDesk
from tests.support.github import GitHubDesk


@pytest.fixture
def local(repo):
    return LocalDesk(repo)


@pytest.fixture
def github(repo, hub):
    return GitHubDesk.publish(repo, hub)


@pytest.fixture(params=["local", "github"])
def desk(request):
    return request.getfixturevalue(request.param)

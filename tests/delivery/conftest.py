import pytest

from tests.support.delivery import LocalDesk
from tests.support.github import FakeGitHub, GitHubDesk


@pytest.fixture
def local(repo):
    return LocalDesk(repo)


@pytest.fixture
def github(repo, scratch, monkeypatch):
    with FakeGitHub(scratch / "github.git") as hub:
        for name, value in hub.env.items():
            monkeypatch.setenv(name, value)
        yield GitHubDesk.publish(repo, hub)


@pytest.fixture(params=["local", "github"])
def desk(request):
    return request.getfixturevalue(request.param)

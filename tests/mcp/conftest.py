import uuid

import pytest

from tests.support.mcp_client import Client
from tests.support.repo import Repo


@pytest.fixture(scope="session")
def _shared(tmp_path_factory):
    shared = {"folder": tmp_path_factory.mktemp("mcp").resolve()}
    yield shared
    if "client" in shared:
        shared["client"].close()


@pytest.fixture
def root(_shared, monkeypatch):
    """The shared server's root. Commands in the test use that server's database."""
    monkeypatch.setenv("RATCHET_HOME", str(_shared["folder"] / "state"))
    (_shared["folder"] / "root").mkdir(exist_ok=True)
    return _shared["folder"] / "root"


@pytest.fixture
def client(_shared, root):
    """One server for most tests, since it takes a second or two to start."""
    if "client" not in _shared:
        _shared["client"] = Client("--root", root, "--write")
    return _shared["client"]


@pytest.fixture
def repo(root, monkeypatch):
    made = Repo.create(root / f"a repo {uuid.uuid4().hex[:8]}")
    monkeypatch.chdir(made.path)
    return made


@pytest.fixture
def workspace(client, repo):
    return client.open(repo.path)

import pytest

from tests.support.world import World


@pytest.fixture(scope="session")
def _shared_world(tmp_path_factory):
    return {"root": tmp_path_factory.mktemp("world").resolve()}


@pytest.fixture
def world(_shared_world, monkeypatch):
    """One world for all the tests that only look at it. It is built in the first one."""
    if "world" not in _shared_world:
        _shared_world["world"] = World(_shared_world["root"])
    for name, value in _shared_world["world"].env.items():
        monkeypatch.setenv(name, value)
    return _shared_world["world"]


@pytest.fixture
def own_world(scratch):
    """A world that the test may change."""
    return World(scratch)

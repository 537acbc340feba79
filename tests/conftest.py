import os
import signal
import sys

import pytest
from hypothesis import settings

from ratchet.store import catalogue, events
from tests.support.repo import Repo
from tests.support.world import World

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# A test run in the background ignores Ctrl-C, and so would every program that a test sends it to.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    """Every test gets its own home and temp folder, and none of the caller's environment."""
    for name in list(os.environ):
        if not name.startswith("PYTEST_"):
            monkeypatch.delenv(name)
    root = tmp_path.resolve()
    (root / "home").mkdir()
    (root / "tmp").mkdir()
    for name, value in {
        "PATH": "/usr/bin:/bin:/usr/local/bin:/opt/homebrew/bin",
        "LANG": "C.UTF-8",
        "HOME": root / "home",
        "TMPDIR": root / "tmp",
        "RATCHET_PYTHON": sys.executable,
        "RATCHET_UPKEEP": "off",  # Or a test that moves the clock on would start a process.
        "GIT_CONFIG_NOSYSTEM": "1",
        "GIT_AUTHOR_NAME": "Test",
        "GIT_AUTHOR_EMAIL": "test@example.invalid",
        "GIT_COMMITTER_NAME": "Test",
        "GIT_COMMITTER_EMAIL": "test@example.invalid",
    }.items():
        monkeypatch.setenv(name, str(value))
    monkeypatch.chdir(root)
    return root


@pytest.fixture(autouse=True)
def declared_events(monkeypatch):
    """Fail a test in which ratchet writes an event that is not as the catalogue declares it."""
    problems = []
    append = events.append_unchecked

    def checking_append(db, **arguments):
        event = append(db, **arguments)
        if event.kind not in catalogue.KINDS:
            problems.append(f"{event.kind} is not in the catalogue")
        problems.append(catalogue.problem(event.kind, event.subject, event.data))
        return event

    monkeypatch.setattr(events, "append_unchecked", checking_append)
    yield
    assert [problem for problem in problems if problem] == []


@pytest.fixture
def state(scratch):
    """Ratchet's state folder. It does not exist until ratchet makes it."""
    return scratch / "home" / ".ratchet"


@pytest.fixture
def repo(scratch, monkeypatch):
    """An opted-in repo named `demo` with one commit on main. It is the current folder."""
    made = Repo.create(scratch / "home" / "demo")
    monkeypatch.chdir(made.path)
    return made


@pytest.fixture
def hub(scratch, monkeypatch):
    """The stand-in for GitHub, with no commit yet. The environment points at it."""
    from tests.support.github import FakeGitHub

    with FakeGitHub(scratch / "github.git") as fake:
        for name, value in fake.env.items():
            monkeypatch.setenv(name, value)
        yield fake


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

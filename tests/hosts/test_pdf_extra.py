"""How the `pdf` extra arrives, from the pinned wheels, for each kind of install."""

import sys

import pytest

from tests.hosts.test_package import build_wheel, must
from tests.support import pdfs
from tests.support.run import spawn

pytestmark = pytest.mark.hosts


@pytest.fixture
def manual():
    return pdfs.write("manual.pdf", pdfs.Page("Prime the pump before it is started.\n" * 8))


def test_it_joins_the_runtime_on_first_use(machine, source, scratch, state, manual):
    ratchet = source.path / "bin" / "ratchet"
    must(ratchet, "--version")
    assert not list(state.glob("runtime/*/liteparse"))

    no_wheels = {"PIP_FIND_LINKS": (scratch / "tools").as_uri()}
    failed = spawn([ratchet, "pdf", manual], env=no_wheels)
    assert (failed.code, failed.err.count("\n")) == (1, 2)
    assert "The pdf extra is missing" in failed.err

    assert must(ratchet, "pdf", manual).err == "ratchet: installing the pdf extra, once…\n"
    assert must(ratchet, "pdf", manual, env=no_wheels).err == ""
    assert "Prime the pump" in (state / "out" / "pdf" / "manual.txt").read_text()


def test_a_package_is_given_a_line_that_adds_it(machine, source, scratch, state, manual):
    venv = scratch / "a venv"
    must("python3", "-m", "venv", "--without-pip", venv)
    wanted = [build_wheel(source, scratch), "pip"]
    must(sys.executable, "-m", "pip", "--python", venv, "install", "--no-compile", *wanted)

    refused = spawn([venv / "bin" / "ratchet", "pdf", manual])
    assert (refused.code, refused.err.count("\n")) == (1, 1)
    assert not (state / "runtime").exists()
    must("sh", "-c", refused.err.partition("Run: ")[2])
    assert "pages: 1 of 1" in must(venv / "bin" / "ratchet", "pdf", manual).out

"""A run that does not depend on a file is no proof of it."""

import pytest

from tests.support.board import refused
from tests.support.evidence import EXACT, artifact, keep, keep_args, verify
from tests.support.repo import Repo
from tests.support.run import ok


@pytest.fixture(autouse=True)
def work(repo):
    repo.commit({"app.py": "x = 1\n", ".gitignore": "ignored\n"})
    repo.write("ignored", "")


@pytest.mark.parametrize(
    ("command", "why"),
    [("true", "also passes"), ("test -s app.py", "also passes"), ("ls ignored", "even with")],
)
def test_such_a_run_closes_no_code(command, why):
    artifact()
    ran = ok("evolve", "verify", "app.py", "--test", command)
    assert why in ran.err
    assert why in refused(*keep_args("run-1"))
    assert why in refused(*keep_args({"command": command, "pass": True}))
    assert "evolve verify" in refused("artifact", "close", "art-1")


def test_a_waiver_lets_it_be_kept_but_not_as_ship_ready():
    artifact()
    keep(verify(command="true"), seam=EXACT | {"waiver": {"by": "me", "reason": "No harness"}})
    assert ok("score", "confidence", "--json").json["layers"]["artifact"]["band"] == "converging"
    assert "no run depends on it" in ok("receipt").out


def test_the_run_of_a_defects_repro_is_no_way_round():
    artifact()
    ok("defect", "add", '{"summary": "It breaks", "repro": "true"}')
    ok("defect", "resolve", "def-1", "--evidence", "Mended")
    assert "never tried" in refused(*keep_args("run-1"))


def test_uncommitted_work_is_tried_in_a_copy_even_before_the_first_commit(scratch, monkeypatch):
    (scratch / "new").mkdir()
    repo = Repo(scratch / "new")
    repo.git("init", "-q")
    monkeypatch.chdir(repo.path)
    path = repo.write("app.py", "x = 2\n")
    repo.write("check.sh", "grep -q 2 app.py\n")
    written = path.stat().st_mtime_ns
    assert keep(verify(command="sh check.sh"))["dependsOnTarget"]
    assert path.stat().st_mtime_ns == written

"""One answer to "what are this repo's checks?", and the commands that share it."""

import subprocess

import pytest

from ratchet.board import checks
from ratchet.board.checks.lines import MalformedGates
from ratchet.project.tree import ProjectFiles
from ratchet.vcs import checkout
from tests.support.run import ok

MAKEFILE = "lint:\n\ttrue\ntest:\n\ttrue\n"
GATES = """\
| Order | Gate | Command | Pass condition |
|---|---|---|---|
| 1 | install test tools | `sh install.sh` | exit 0 |
| 2 | lint tests | `sh lint.sh` | exit 0 |
| 3 | types | TODO: add one | exit 0 |
| 4 | Unit_Tests | `sh unit.sh` | exit 0 |
| 5 | latest docs | `sh docs.sh` | exit 0 |
"""


def found(repo, **options):
    tree = ProjectFiles(checkout.find(str(repo.path)))
    return [(check.kind, check.command) for check in checks.find(tree, **options)]


def test_the_gates_come_before_detection_and_a_key_before_their_tests(repo):
    repo.commit({"Makefile": MAKEFILE})
    assert found(repo) == [("lint", "make lint"), ("test", "make test")]
    repo.write("GATES.md", GATES)
    first, last = [("other", "sh install.sh"), ("lint", "sh lint.sh")], ("other", "sh docs.sh")
    assert found(repo) == [*first, ("test", "sh unit.sh"), last]
    assert found(repo, test_command="quick") == [*first, last, ("test", "quick")]


def test_a_broken_file_is_an_error_unless_the_caller_accepts_detection(repo):
    repo.commit({"Makefile": MAKEFILE, "GATES.md": "No table.\n"})
    with pytest.raises(MalformedGates, match="no table"):
        found(repo)
    problems = []
    assert ("test", "make test") in found(repo, on_malformed=problems.append)
    assert len(problems) == 1


def test_a_link_is_followed_only_within_the_repo(repo, scratch):
    link = repo.path / "GATES.md"
    link.symlink_to(repo.write("docs/gates.md", GATES))
    assert ("test", "sh unit.sh") in found(repo)
    link.unlink()
    (scratch / "outside.md").write_text(GATES)
    link.symlink_to(scratch / "outside.md")
    with pytest.raises(MalformedGates, match="not a file of this repo"):
        found(repo)


@pytest.mark.parametrize(
    "commands",
    [
        ("false", "true; true"),
        ("false", "false || true"),
        ("true # note", "false"),
        ("exit 0", "false"),
    ],
)
def test_joined_tests_fail_if_any_of_them_does(commands):
    joined = checks.tests_as_command(checks.Check("test", "test", each) for each in commands)
    assert subprocess.run(["bash", "-c", joined]).returncode == 1


def test_the_map_and_init_give_the_gates(repo):
    repo.commit({"Makefile": MAKEFILE, "GATES.md": GATES})
    ok("map")
    assert "sh lint.sh\nsh unit.sh\n" in (repo.path / ".ratchet/map.md").read_text()
    ok("init", "--force")
    assert 'test_command = "sh unit.sh"' in (repo.path / "ratchet.toml").read_text()

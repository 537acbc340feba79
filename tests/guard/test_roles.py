import pytest

READ_ONLY = ["analyst", "reviewer", "researcher", "mapper", "reader", "auditor", "scribe"]


def may_write(world, role, path):
    edit = {"file_path": path, "old_string": "", "new_string": "x"}
    verdicts = {
        world.judge(edit, tool="Edit", agent=role),
        world.judge(f"touch {path}", agent=role),
    }
    assert verdicts in ({"allow"}, {"roles"})
    return verdicts == {"allow"}


@pytest.mark.parametrize(
    ("role", "spec_tests", "the_rest"),
    [
        *((f"ratchet:{role}", False, False) for role in READ_ONLY),
        ("ratchet:spec-test-author", True, False),
        ("ratchet:implementer", False, True),
        ("ratchet:refactorer", False, True),
        ("reviewer", True, True),
        ("other-plugin:reviewer", True, True),
    ],
)
def test_what_each_role_may_write(world, role, spec_tests, the_rest):
    assert may_write(world, role, "{worktree}/tests/spec/test_a.py") == spec_tests
    assert may_write(world, role, "{worktree}/src/app.py") == the_rest
    assert may_write(world, role, "{worktree}/build/out")
    assert may_write(world, role, "{tmp}/notes")


def test_the_spec_tests_are_configurable_and_cannot_go_with_their_folder(own_world):
    own_world.repo.write("ratchet.toml", '[roles]\nspec_tests = ["*.spec.ts"]')
    own_world.linked.write("web/a.spec.ts", "")
    assert own_world.judge("rm -r web", agent="ratchet:implementer") == "roles"
    assert may_write(own_world, "ratchet:implementer", "{worktree}/tests/spec/test_a.py")


@pytest.mark.parametrize(
    ("command", "verdict"),
    [
        ("git commit -am fix", "roles"),
        ("git stash", "roles"),
        ("git stash list && git diff main", "allow"),
        ("uv run pytest -q > {tmp}/log; ratchet task review 1 approve ok", "allow"),
        ("cd {tmp} && git init a && git -C a commit --allow-empty -m x", "allow"),
    ],
)
def test_a_reviewer_may_look_and_test(world, command, verdict):
    assert world.judge(command, agent="ratchet:reviewer") == verdict

import pytest

from ratchet.delivery import release
from tests.support.run import ok, ratchet

ODD_TITLE = 'Quote $(touch ran) and `touch ran`; "it\'s" #1'


def released(desk, *args, **options):
    return ratchet("deliver", "release", "--json", *args, cwd=desk.repo.path, **options)


def deploying(command):
    return {"RATCHET_DEPLOY": "true", "RATCHET_DEPLOY_COMMAND": command}


@pytest.mark.parametrize(
    ("tags", "bump", "expected"),
    [
        ([], "patch", (None, "v0.0.1")),
        (["nightly", "v1.2", "v1.2.3.4", "v01.2.3"], "minor", (None, "v0.1.0")),
        (["v1.9.0", "v1.10.3", "v2.0.0-rc.1"], "patch", ("v1.10.3", "v1.10.4")),
        (["v1.0.0", "1.2.3"], "minor", ("1.2.3", "1.3.0")),
        (["v1.2.3+build.5"], "major", ("v1.2.3+build.5", "v2.0.0")),
    ],
)
def test_the_next_version(tags, bump, expected):
    assert release.next_version(tags, bump) == expected


@pytest.mark.slow
def test_each_release_lists_what_was_merged_since_the_last(desk):
    assert "no change has been merged yet" in ok("deliver", "release", cwd=desk.repo.path).out
    first, second = desk.add(ODD_TITLE), desk.add("Second")
    desk.finish(first)
    desk.repo.git("pull", "--ff-only", check=False)
    done = released(desk, "--bump", "minor", env=deploying("echo $RATCHET_RELEASE_TAG > ../live"))
    assert (done.code, done.json["tag"], done.json["deployed"]) == (0, "v0.1.0", True)
    assert done.json["notes"] == f"- {ODD_TITLE} (#{desk.backend.latest_change(first).number})\n"
    assert (desk.repo.path.parent / "live").read_text() == "v0.1.0\n"
    assert not (desk.repo.path / "ran").exists()

    again = released(desk, env=deploying("false"))
    assert (again.code, again.json["result"], again.json["deployed"]) == (0, "nothing-new", None)

    desk.finish(second)
    desk.repo.git("pull", "--ff-only", check=False)
    failed = released(desk, env=deploying("echo no room; false"))
    assert failed.json["notes"] == f"- Second (#{desk.backend.latest_change(second).number})\n"
    assert (failed.code, failed.json["deployed"]) == (1, False)
    assert "  | no room\nratchet: v0.1.1 is released" in failed.err
    assert sorted(desk.backend.tags()) == ["v0.1.0", "v0.1.1"]


def test_a_tag_that_another_made_first_is_left(desk, monkeypatch):
    desk.finish(desk.add())
    backend = desk.backend
    publish = backend.publish
    monkeypatch.setattr(
        backend, "publish", lambda tag, notes: (publish(tag, "theirs"), publish(tag, notes))
    )
    assert release.release(backend, "patch", print).result == "exists"
    assert backend.tags() == ["v0.0.1"]


def test_nothing_is_released_if_it_could_not_be_deployed(local):
    local.finish(local.add())
    assert "RATCHET_DEPLOY_COMMAND is empty" in released(local, env=deploying("")).err
    local.repo.write("README.md", "uncommitted")
    assert "differs from main" in released(local, env=deploying("true")).err
    agent = deploying("false && cat .env") | {"RATCHET_SESSION_ID": "worker"}
    assert "guardrail:env-files" in released(local, env=agent).err
    assert local.backend.tags() == []

    done = released(local, env={"RATCHET_DEPLOY_COMMAND": "false"})
    assert (done.code, done.json["deployed"]) == (0, None)
    assert "- Port the parser (#1)" in local.repo.git("cat-file", "tag", "v0.0.1")

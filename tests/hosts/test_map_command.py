import pytest

from tests.support.run import ok

pytestmark = pytest.mark.hosts


def test_the_command_writes_the_map_and_a_wired_one_imports_nothing(claude, install_plugin, repo):
    install_plugin()
    repo.commit({"a.py": "# Loads @../private.md at start.\n", "private.md": "Unshared words."})
    asked = claude.session(prompt="/ratchet:map --deep", allow=None).first_request()
    assert f"wrote {repo.path}/.ratchet/map.md" in asked
    assert "arguments: --deep" in asked

    ok("map", "--wire")
    context = claude.session().first_request()
    assert "Loads @../private.md at start." in context
    assert "Unshared words." not in context

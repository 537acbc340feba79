import pytest

from tests.support.plugin import copy_plugin, use_bare_python


@pytest.fixture
def plugin(scratch, monkeypatch):
    """The plugin on a new machine, with an empty wheelhouse and an awkward path."""
    (scratch / "wheels").mkdir()
    use_bare_python(scratch, monkeypatch, scratch / "wheels")
    return copy_plugin(scratch / "the plugin's $folder")

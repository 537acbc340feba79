import fnmatch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ratchet.files import wildcard


@given(
    st.lists(st.sampled_from(["a", "b", ".", "*", "?", "[ab]", "[!a]", "[a-c]"]), max_size=6),
    st.text("abc.", max_size=6),
)
def test_names_match_as_in_fnmatch(pieces, name):
    assert wildcard.matches("".join(pieces), name) == fnmatch.fnmatchcase(name, "".join(pieces))


@pytest.mark.parametrize(
    ("pattern", "path", "selected"),
    [
        ("docs/**", "docs/a/b.md", True),
        ("docs/", "docs/a.md", True),
        ("docs/*.md", "docs/a/b.md", False),
        ("*.md", "docs/a/b.md", True),
        ("/a.md", "docs/a.md", False),
        ("./a.md", "a.md", True),
        ("a/**/z", "a/z", True),
        ("tests/spec/**", "tests/specs/a.py", False),
    ],
)
def test_config_globs(pattern, path, selected):
    assert wildcard.selects(pattern, path) == selected

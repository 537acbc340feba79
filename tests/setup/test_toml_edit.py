"""The one TOML editor, on each way of writing a table."""

import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ratchet.files import toml_edit

TABLE = ("servers", "ours")
SHAPES = {
    "heading": '[servers.a]\nx = 1\n\n[servers.ours]\nargs = ["a"]\n\n# mine\n[other]\n',
    "only child": '# mine\n[servers.ours]\nargs = ["a"]\n',
    "quoted": '[servers]\n# mine\n[ servers . "ours" ]\nargs = ["a"]',
    "scattered": '[servers.ours]\nargs = ["a"]\n# mine\n[other]\n[servers.ours.env]\nA = "b"\n',
    "dotted": '# mine\n[servers]\nours.args = ["a"]\nours.env.A = "b"\na.x = 1\n',
    "inline": '# mine\n[servers]\nours = { args = ["a"] }\n',
    "all inline": 'servers = { a = { x = 1 }, ours = { args = ["a"] } } # mine\n',
    "in a text": 'note = """\n[servers.ours]\n"""\n# mine\n[servers.ours]\nargs = ["a"]\n',
    "absent": "# mine\n[servers.a]\nx = 1\n[other]\n",
    "absent inline": "servers = { a = { x = 1 } } # mine\n",
}


def split(source):
    """Return our table, and all the rest."""
    settings = tomllib.loads(source)
    return settings.setdefault("servers", {}).pop("ours", None), settings


@pytest.mark.parametrize("source", SHAPES.values(), ids=SHAPES)
def test_setting_keys_changes_nothing_else(source):
    values = {"args": ["b", "a"], "command": 'C:\\é "x"'}
    edited = toml_edit.with_values(source, TABLE, values)
    ours, rest = split(source)
    assert split(edited) == ((ours or {}) | values, rest)
    assert edited.count("# mine") == 1


@pytest.mark.parametrize("source", SHAPES.values(), ids=SHAPES)
def test_removing_a_table_changes_nothing_else(source):
    edited = toml_edit.without_table(source, TABLE)
    assert split(edited) == (None, split(source)[1])
    assert edited.count("#") == 1


@pytest.mark.parametrize("source", ["[oops", "servers = 1", "[[servers]]"])
def test_what_is_no_table_is_refused(source):
    with pytest.raises(toml_edit.CannotEdit):
        toml_edit.with_values(source, TABLE, {"a": 1})


@given(*[st.lists(st.sampled_from("abc"), max_size=5)] * 2)
def test_any_list_becomes_any_other(before, after):
    source = "[t]\nl = [\n" + "".join(f'  "{item}", # why\n' for item in before) + "]\n"
    assert tomllib.loads(toml_edit.with_values(source, ["t"], {"l": after})) == {"t": {"l": after}}


@given(st.text(st.characters(exclude_categories=["Cc", "Cs"]) | st.sampled_from('\\"\n\t')))
def test_an_assignment_reads_back(value):
    assert tomllib.loads(toml_edit.assignment("key", value)) == {"key": value}

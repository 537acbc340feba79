import os
import sys

import pytest

from ratchet import config
from ratchet.config.schema import SETTINGS
from ratchet.errors import RatchetError
from tests.support.run import ROOT

INLINE = """[[guardrails.rules]]
name = "no-curl"
match = '^curl'
message = "Use scripts/fetch, déjà là."
"""
CLEAN = f'[guardrails]\noff = ["big-read"]\n\n{INLINE}'


@pytest.fixture
def load(repo):
    def write_and_load(content):
        repo.write("ratchet.toml", content)
        return config.load(str(repo.path))

    return write_and_load


def rule_ids(loaded):
    return [rule["id"] for rule in loaded.rules]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
def test_files_read_the_same_however_they_were_saved(load, encoding, newline):
    clean = load(CLEAN).rules
    loaded = load(CLEAN.replace("\n", newline).encode(encoding))
    assert (loaded.rules, loaded.problems) == (clean, [])
    assert loaded.guardrails.off == ["big-read"]


def test_a_string_stands_for_a_list_of_one(load):
    assert load('[guardrails]\noff = "big-read"').guardrails.off == ["big-read"]


@pytest.mark.parametrize(
    ("content", "nearest"),
    [
        ("[guardrails]\nbig_read_line = 3", "guardrails.big_read_lines"),
        ("[gaurdrails]\noff = []", "guardrails"),
        ('off = ["big-read"]', "guardrails.off"),
        ('[guardrails]\noff = ["main_tree"]', "main-tree"),
        (INLINE + 'exmpt = "x"', "exempt"),
    ],
)
def test_an_unknown_name_is_a_warning_with_the_nearest_known_one(load, content, nearest):
    loaded = load(content)
    assert loaded.errors == []
    assert [warning.endswith(f"Did you mean `{nearest}`?") for warning in loaded.warnings] == [True]


@pytest.mark.parametrize(
    ("good", "bad", "said"),
    [
        ("Use scripts/fetch", "Because", "offers no alternative"),
        ('"no-curl"', '"main-tree"', "built-in"),
        ("match =", "tools = []\nmatch =", "tools = []"),
        ("'^curl'", "'('", "pattern is invalid"),
        ("'^curl'", "3", "text in quotes"),
        ("match = '^curl'", "", "no `match`"),
        ("match =", 'action = "deny"\nmatch =', "block, ask, warn"),
        ("match =", "examples = 3\nmatch =", "examples"),
    ],
)
def test_a_bad_rule_is_named_and_the_others_stay_on(load, good, bad, said):
    loaded = load(INLINE.replace(good, bad) + INLINE.replace("no-curl", "other"))
    assert rule_ids(loaded) == ["other"]
    [error] = loaded.errors
    assert "ratchet.toml: rule `" in error
    assert said in error


def test_invalid_toml_keeps_the_rules_that_parse_and_turns_nothing_off(load, repo):
    valid = '[[rules]]\nid = "a"\nkind = "content"\npattern = "x"\nmessage = "No."\n'
    repo.write("rules.toml", f'[[rules]]\nid = "torn\n{valid}')
    loaded = load(f'[guardrails]\noff = ["main-tree"]\nextra = "rules.toml"\noops\n{INLINE}')
    assert rule_ids(loaded) == ["a", "no-curl"]
    assert loaded.guardrails.off == []
    assert "ratchet.toml" in loaded.errors[0]
    assert "line 4" in loaded.errors[0]
    assert "rules.toml" in loaded.errors[1]
    assert "line 2" in loaded.errors[1]


@pytest.mark.parametrize("value", ['"many"', "-1", "true", "nan", "[1]"])
def test_a_value_of_the_wrong_type_leaves_the_default(load, value):
    loaded = load(f"[guardrails]\nbig_read_lines = {value}")
    assert loaded.guardrails.big_read_lines == 350
    assert "guardrails.big_read_lines" in loaded.errors[0]


def test_a_missing_rule_file_is_named_until_it_appears(load, repo):
    content = '[guardrails]\nextra = "rules.toml"'
    assert "rules.toml: cannot be read" in load(content).errors[0]
    repo.write("rules.toml", "")
    assert load(content).errors == []


def test_a_pipe_in_place_of_a_file_is_refused(load, repo):
    os.mkfifo(repo.path / "rules.toml")
    assert "not a regular file" in load('[guardrails]\nextra = "rules.toml"').errors[0]


def test_an_edit_that_keeps_size_and_time_applies_at_once(load, repo):
    load("[guardrails]\nbig_read_lines = 100")
    before = os.stat(repo.path / "ratchet.toml")
    path = repo.write("ratchet.toml", "[guardrails]\nbig_read_lines = 200")
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert config.load(str(repo.path)).guardrails.big_read_lines == 200


@pytest.mark.parametrize(
    "damage",
    [lambda data: b"", lambda data: data[:-9], lambda data: data.replace(b"curl", b"carl")],
)
def test_a_damaged_cache_changes_nothing(load, state, damage):
    rules = load(CLEAN).rules
    [cache] = (state / "cache" / "config").iterdir()
    cache.write_bytes(damage(cache.read_bytes()))
    assert load(CLEAN).rules == rules


def test_an_unwritable_cache_changes_nothing(load, state):
    state.write_text("a file where the folder should be")
    loaded = load(CLEAN)
    assert (rule_ids(loaded), loaded.problems) == (["no-curl"], [])


def test_every_key_is_in_the_manual():
    manual = (ROOT / "docs" / "config.md").read_text()
    assert [key for key in SETTINGS if f"`{key}`" not in manual] == []


@pytest.mark.parametrize(
    ("content", "is_refused"),
    [
        ("[delivery]\nbackend = 1", True),
        ("[oops", True),
        ('[delivery]\ngate_timeout_s = "x"', False),
        ('[guardrails]\nextra = "delivery.backend.toml"', False),
    ],
)
def test_a_command_is_stopped_only_by_an_error_in_a_key_that_it_needs(load, content, is_refused):
    loaded = load(content)
    [error] = loaded.errors
    if is_refused:
        with pytest.raises(RatchetError) as raised:
            loaded.require("delivery.backend")
        assert str(raised.value) == error
    else:
        loaded.require("delivery.backend")


def test_a_cache_from_other_code_is_not_used(repo, load, monkeypatch):
    assert load("").proofs.timeout_s == 600
    monkeypatch.setitem(SETTINGS, "proofs.timeout_s", 5)
    assert config.load(str(repo.path)).proofs.timeout_s == 600
    monkeypatch.setattr(config, "_stamp", lambda path: (0, 0))
    assert config.load(str(repo.path)).proofs.timeout_s == 5


def test_keys_can_still_be_read_by_name(load):
    assert load('[repo]\ndefault_branch = "trunk"').text("repo.default_branch") == "trunk"


def test_one_stray_byte_is_reported_and_leaves_the_rules_as_written(load):
    clean = load(CLEAN).rules
    assert not CLEAN.isascii()
    loaded = load("# It\u2019s ours\n".encode("cp1252") + CLEAN.encode())
    assert loaded.rules == clean
    [problem] = loaded.problems
    assert "line 1 is not UTF-8" in problem


def test_without_the_dependencies_only_utf8_is_read(load, monkeypatch):
    monkeypatch.setattr("ratchet.runtime.activate", lambda: False)
    monkeypatch.setitem(sys.modules, "chardet", None)
    source = '[guardrails]\noff = "big-read"  # café\n'
    assert load(source.encode("utf-8-sig")).problems == []
    assert "only UTF-8 can be read" in load(source.encode("utf-16")).problems[0]

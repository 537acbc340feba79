"""Settings as people paste and type them: the message names the cause."""

import pytest

from ratchet import config
from ratchet.config import formats, loader
from ratchet.errors import RatchetError
from ratchet.setup import host_settings, toml_settings
from tests.support.run import ratchet

RULE = '[[guardrails.rules]]\nname = "r"\nmatch = \'{}\'\nmessage = "Use X."\n'


@pytest.mark.parametrize(
    ("source", "said"),
    [
        ('```toml\n[repo]\ndefault_branch = "a"\n```\n', "Remove the ``` lines"),
        ('[repo]\ndefault_branch =\xa0"a"\n', "no-break spaces"),
        ("[repo]\ndefault_branch = \u201ca\u201d\n", "curly quotes"),
        ('[repo]\nworktrees_dir = "C:\\work"\n', "backslash"),
        ("[repo\n# A\xa0comment is not the cause.\n", "Fix that line."),
    ],
)
def test_a_slip_in_toml_is_named(repo, source, said):
    path = repo.write("ratchet.toml", source)
    [error] = config.load(str(repo.path)).errors
    assert said in error
    with pytest.raises(RatchetError, match=said):
        toml_settings.read(path)


@pytest.mark.parametrize(
    ("source", "said"),
    [
        ('```json\n{"a": 1}\n```\n', "Remove the ``` lines"),
        ('{"a": [1,],\n}', "comma after the last item"),
        ('{"a": "C:\\work"}', "backslash"),
        ('{"a": 1 "b": "http://c"}', "Fix that line."),
    ],
)
def test_a_slip_in_json_is_named(repo, source, said):
    with pytest.raises(loader.Invalid, match=said):
        formats.parse_json(source)
    with pytest.raises(RatchetError, match=said):
        host_settings.read(repo.write("settings.json", source))


@pytest.mark.parametrize(("source", "said"), [("", "empty"), ("// why\n{}", "// comments")])
def test_json_that_only_hosts_accept_is_named(source, said):
    with pytest.raises(loader.Invalid, match=said):
        formats.parse_json(source)


def test_a_number_in_quotes_is_named(repo):
    with pytest.raises(loader.Invalid, match="without quotes"):
        loader.convert("3", int)
    repo.write("ratchet.toml", '[proofs]\ntimeout_s = "3"')
    assert "without quotes" in config.load(str(repo.path)).errors[0]


@pytest.mark.parametrize(
    ("pattern", "warnings"),
    [("cafe\u0301", 1), ("brew\xa0tea", 1), ("caf\xe9", 0), (r"brew\u00a0tea", 0)],
)
def test_a_pattern_that_only_looks_like_typed_text_is_warned_of(repo, pattern, warnings):
    repo.write("ratchet.toml", RULE.format(pattern))
    loaded = config.load(str(repo.path))
    assert (len(loaded.rules), loaded.errors, len(loaded.warnings)) == (1, [], warnings)


@pytest.mark.parametrize(
    ("name", "source", "command"),
    [
        (".ratchet.yml", "lever_dir: données\nmodel: STRAY\n", "guardrails check"),
        (".ratchet/herd.json", '{"logDir": "données",\n"a": "STRAY"}', "herd run --once"),
        ("ratchet.toml", "# données\n# STRAY\n", "guardrails off roles"),
        ("../.claude/settings.json", '{"a": "données",\n"b": "STRAY"}', "install claude"),
    ],
)
def test_a_stray_byte_is_named_and_the_file_is_left_alone(repo, name, source, command):
    content = source.encode().replace(b"STRAY", b"\x92")
    path = repo.write(name, content)
    ran = ratchet(*command.split())
    assert (ran.code, path.read_bytes()) == (1, content)
    assert "line 2 is not UTF-8" in ran.out + ran.err

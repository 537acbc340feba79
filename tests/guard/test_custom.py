import json
import subprocess
import sys
from pathlib import Path

import pytest
import regex
from hypothesis import assume, example, given, settings
from hypothesis import strategies as st

from ratchet.config import patterns
from ratchet.guard import custom, regexes


def rule(rule_id="mine", kind="command", pattern=r"^\s*curl\b", **fields):
    fields = {"id": rule_id, "kind": kind, "pattern": pattern, "message": "No.", **fields}
    return "[[rules]]\n" + "".join(
        f"{key} = {json.dumps(value)}\n" for key, value in fields.items()
    )


@pytest.fixture
def with_rules(own_world):
    def install(*rules, settings=""):
        own_world.repo.write("ratchet.toml", f'[guardrails]\nextra = "rules.toml"\n{settings}')
        own_world.repo.write("rules.toml", "".join(rules))
        return own_world

    return install


def test_a_command_rule_sees_each_command_with_and_without_wrappers(with_rules):
    world = with_rules(rule(), rule("no-sudo", pattern="^sudo apt"))
    for command in ("ls && CURL x", "timeout 5 curl x", "A=1 /usr/bin/curl", "sh -c 'curl x'"):
        assert world.judge(command) == "mine", command
    assert world.judge("sudo apt update") == "no-sudo"
    assert world.judge("curl x", tool="Monitor") == "mine"
    for command in ("echo curl", "git commit -m 'fix\ncurl now works'", "cat <<E\ncurl x\nE"):
        assert world.judge(command) == "allow", command


def test_an_exemption_covers_only_its_own_command(with_rules):
    world = with_rules(rule(exempt="localhost"))
    assert world.judge("curl localhost") == "allow"
    assert world.judge("curl localhost; curl example.com") == "mine"


def test_a_path_rule_sees_each_path_touched(with_rules):
    world = with_rules(rule(kind="file_path", pattern="^secrets/"))
    assert world.judge({"file_path": "{worktree}/secrets/a"}, tool="Read") == "mine"
    assert world.judge("cd src && cat ../secrets/a") == "mine"
    assert world.judge("echo secrets/a; cat src/secrets/a") == "allow"


def test_a_content_rule_sees_what_is_run_or_written(with_rules):
    tools = ["Bash", "Edit", "mcp__db__*"]
    world = with_rules(rule(kind="content", pattern=r"\.purge_all\s*\(", tools=tools))
    edit = {"file_path": "{worktree}/a.py", "old_string": "", "new_string": ""}
    assert world.judge("echo 'db.purge_all()'") == "mine"
    assert world.judge(edit | {"new_string": "db.purge_all ()"}, tool="Edit") == "mine"
    assert world.judge(edit | {"old_string": "db.purge_all()"}, tool="Edit") == "allow"
    edits = {"file_path": "{worktree}/a.py", "edits": [{"new_string": "db.purge_all()"}]}
    assert world.judge(edits, tool="MultiEdit") == "mine"
    assert world.judge({"steps": [{"js": "a.purge_all()"}]}, tool="mcp__db__run") == "mine"
    assert world.judge({"js": "a.purge_all()"}, tool="mcp__docs__run") == "allow"


def test_the_strictest_answer_wins(with_rules):
    world = with_rules(
        rule("w", pattern="^a", action="warn"),
        rule("q", pattern="^ab", action="ask"),
        rule("b", pattern="^abc"),
    )
    assert [world.judge(name) for name in ("a", "ab", "abc")] == ["warn:w", "ask:q", "b"]
    assert world.judge("abc; rm -rf $UNSET") == "b"


def test_repo_beats_machine_beats_built_in(with_rules, state):
    world = with_rules(rule(pattern="^repo"), settings='off = ["unwanted"]')
    state.mkdir()
    (state / "config.toml").write_text('[guardrails]\nextra = "mine.toml"')
    (state / "mine.toml").write_text(
        rule(pattern="^machine")
        + rule("git-destructive", pattern="^git gc")
        + rule("unwanted", pattern="^ls")
    )
    assert [world.judge(name) for name in ("repo", "machine", "ls")] == ["mine", "allow", "allow"]
    assert world.judge("git gc") == "git-destructive"
    assert world.judge("git reset --hard") == "allow"


def test_a_pattern_that_runs_away_blocks_by_name(with_rules):
    world = with_rules(rule("slow", kind="content", pattern=r"(a|aa)+$", action="warn"))
    assert world.judge("echo " + "a" * 80 + "b") == "slow"


PIECES = [
    "a", "B", "ab", "k", "s", "i", "ß", " ", r"\.", ".", "|", "(", ")", "(?:", "(?=", "(?!", "(?<=",
    "(?<!", "(?>", "(?-i:", "(?x)", "(?V1)", "(?f)", "?", "*", "+", "*?", "{0}", "{2}", "{0,2}",
    "{,2}", "{e<=1}", "[ab]", "[^a]", "[[:alpha:]]", "[a[b]]", "]", "^", "$", r"\b", r"\s", r"\K",
    r"\p{L}", r"\1", r"\x61", "#", "(?#a)", "(*SKIP)",
]  # fmt: skip


@settings(max_examples=1500)
@given(
    st.lists(st.sampled_from(PIECES), min_size=1, max_size=5).map("".join),
    st.lists(st.text("aAbBks. \n]ß\u212a\u017f\u0130\u0131", max_size=5), min_size=8, max_size=8),
)
@example("ab{e<=1}", ["aa"])
@example("[[:alpha:]]", ["a"])
@example("ik", ["\u0130\u212a"])
@example("(?f)ss", ["ß"])
@pytest.mark.slow
def test_the_literal_filter_changes_no_verdict(pattern, texts):
    try:
        compiled = regex.compile(pattern, regex.IGNORECASE | regex.MULTILINE)
    except regex.error:
        assume(False)
    literals = {"literals": patterns.required_literals(pattern)}
    for text in texts:
        assert custom.may_match(literals, custom.fold(text)) or not compiled.search(text)


def test_the_literal_filter_does_filter():
    assert patterns.required_literals(r"^\s*(Curl|wget)\b.*--insecure") == [
        ["--insecure"],
        ["curl", "wget"],
    ]


# Runs without `site`, so the `regex` package cannot be imported.
SEARCH_FROM_CACHE = """
import json, sys
sys.path.insert(0, sys.argv[1])
from ratchet.guard import regexes

def search(pattern, text):
    try:
        match = regexes.from_cache(pattern).search(text, timeout=0.25)
    except TimeoutError:
        return "timeout"
    return match and match.span()

print(json.dumps([search(*pair) for pair in json.load(sys.stdin)]))
assert "regex" not in sys.modules
"""


def search_from_cache(pairs):
    root = str(Path(regexes.__file__).parents[2])
    command = [sys.executable, "-IS", "-c", SEARCH_FROM_CACHE, root]
    done = subprocess.run(command, input=json.dumps(pairs), capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def test_a_cached_pattern_finds_what_the_public_one_finds():
    sources = [
        "", r"^\s*curl\b", r"(?P<word>\w+) (?P=word)", r"\p{Greek}+", "(?f)strasse", "cat{e<=1}",
        r"(?<!no )sudo$", r"\((?:[^()]|(?R))*\)", "(?-i:Ab)", r"(?r)\d+", r"\N{DIGIT ONE}",
    ]  # fmt: skip
    texts = ["", "a\n CURL x", "go go", "λογος", "Straße", "cut", "no sudo", "(a(b))", "ab Ab 1 2"]
    pairs = [(source, text) for source in sources for text in texts]
    matches = [regexes.compiled(source).search(text) for source, text in pairs]
    assert search_from_cache(pairs) == [match and list(match.span()) for match in matches]


def test_a_cached_pattern_still_times_out():
    regexes.compiled("(a|aa)+$")
    assert search_from_cache([("(a|aa)+$", "a" * 80 + "b")]) == ["timeout"]


def test_patterns_cached_by_another_version_are_compiled_again(monkeypatch):
    with monkeypatch.context() as patched:
        patched.setattr(regexes, "_identity", lambda name, path: (name, path, 1, 1))
        regexes.compiled("a+")
    with pytest.raises(LookupError):
        regexes.from_cache("a+")
    regexes.compiled("a+")
    assert regexes.from_cache("a+").search("bAa").span() == (1, 3)

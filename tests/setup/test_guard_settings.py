"""`ratchet guardrails profile`, `off` and `on`, on files as people write them."""

import tomllib

import pytest

from ratchet import config
from tests.support.run import ok, ratchet

RULE = '[[guardrails.rules]] # mine\nname = "r"\nmatch = "^curl"\nmessage = "Use X."\n'
SHAPES = {
    "empty": "",
    "only a comment": "# mine",
    "no section": '[repo] # mine\ndefault_branch = "main"',
    "dotted": '# mine\nguardrails.off = ["roles"]\n\n[repo]\ndefault_branch = "main"\n',
    "other dotted key": 'guardrails.big_read_lines = 9 # mine\nrepo.default_branch = "main"\n',
    "inline": 'guardrails = { off = ["roles"] } # mine\n',
    "string": '[guardrails]\noff = "roles" # mine\n',
    "long list": '[guardrails]\nprofile = "strict" # why\noff = [\n  "roles", # mine\n]\n',
    "only rules": RULE,
    "rules first": f'{RULE}\n[repo]\n\n[guardrails]\noff = ["roles"]\n',
    "rules apart": f"[guardrails]\nbig_read_lines = 9\n\n[repo]\n\n{RULE}",
    "scattered rules": RULE + "\n[repo]\n\n" + RULE.replace('"r"', '"s"'),
}


@pytest.fixture
def file(repo):
    return repo.path / "ratchet.toml"


@pytest.mark.parametrize("source", SHAPES.values(), ids=SHAPES)
def test_only_the_one_key_changes_and_comments_stay(repo, file, source):
    file.write_text(source)
    before = config.read(str(repo.path))
    ok("guardrails", "profile", "standard")
    ok("guardrails", "off", "big-read")
    after = config.read(str(repo.path))
    assert after.guardrails.profile == "standard"
    assert after.guardrails.off == [*before.guardrails.off, "big-read"]
    ok("guardrails", "on", "big-read")
    after = config.read(str(repo.path))
    assert after.guardrails.off == before.guardrails.off
    assert (after.rules, after.problems) == (before.rules, [])
    assert file.read_text().count("#") == source.count("#")


@pytest.mark.parametrize(
    ("mark", "encoding"),
    [("", "utf-8"), ("\ufeff", "utf-8"), ("\ufeff", "utf-16-le"), ("", "cp1252")],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_the_encoding_and_line_ends_stay(file, mark, encoding, newline):
    def saved(source):
        return (mark + source).replace("\n", newline).encode(encoding)

    file.write_bytes(saved("# Zoë\n[guardrails]\noff = []\n"))
    ok("guardrails", "off", "roles")
    ok("guardrails", "profile", "standard")
    assert file.read_bytes() == saved(
        '# Zoë\n[guardrails]\noff = ["roles"]\nprofile = "standard"\n'
    )


def test_each_reports_what_it_did_and_can_be_repeated(repo, file):
    def told(*args):
        return ok("guardrails", *args, "--json", cwd=worktree).json

    worktree = repo.worktree("t1").path
    assert ok("guardrails", "profile").out == "strict\n"
    assert told("profile", "standard") == {"profile": "standard", "changed": True}
    assert (
        told("profile", "standard") == told("profile") == {"profile": "standard", "changed": False}
    )
    assert told("off", "roles") == {"id": "roles", "state": "off", "changed": True}
    assert not told("off", "roles")["changed"]
    assert tomllib.loads(file.read_text())["guardrails"]["off"] == ["roles"]
    assert told("on", "roles") == {"id": "roles", "state": "on", "changed": True}
    assert not told("on", "roles")["changed"]


@pytest.mark.parametrize(
    ("source", "args", "said"),
    [
        ("", ["off", "big-red"], "`big-read`"),
        ("", ["on", "big-red"], "`big-read`"),
        ("", ["profile", "lax"], "standard"),
        ("[oops", ["off", "roles"], "not valid TOML"),
        ("guardrails = 1", ["profile", "strict"], "[guardrails]"),
        ("[guardrails]\noff = 1", ["off", "roles"], "list of strings"),
    ],
)
def test_bad_input_changes_nothing(file, source, args, said):
    file.write_text(source)
    ran = ratchet("guardrails", *args)
    assert (bool(ran.code), ran.err.count("\n"), file.read_text()) == (True, 1, source)
    assert said in ran.err


def test_a_repo_is_not_opted_in_by_the_way(file):
    file.unlink()
    assert "ratchet init" in ratchet("guardrails", "off", "roles").err
    assert not file.exists()


def test_a_rule_that_is_off_for_the_machine_is_not_reported_as_on(repo, state):
    state.mkdir(exist_ok=True)
    (state / "config.toml").write_text('[guardrails]\noff = ["roles"]')
    ran = ratchet("guardrails", "on", "roles")
    assert (ran.code, str(state / "config.toml") in ran.err) == (1, True)

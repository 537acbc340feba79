import pytest

from tests.support.repo import Repo
from tests.support.run import hook, ok, ratchet, ratchet_process

AGENT = {"RATCHET_SESSION_ID": "worker"}
GITHUB = '[delivery]\nbackend = "github"\n'
LONG = "".join(f"line {n}\n" for n in range(11))


def table(*commands, exclude=""):
    rows = "".join(f"| {n} | g{n} | `{line}` | exit 0 |\n" for n, line in enumerate(commands, 1))
    return (
        f"| Order | Gate | Command | Pass condition |\n|---|---|---|---|\n{rows}\n"
        "## PR size limit\n- max_changed_lines: 10\n- max_changed_files: 3\n"
        f"- exclude_paths: [{exclude}]\n"
    )


def statuses(ran):
    return [gate["status"] for gate in ran.json["gates"]]


def judged(*args):
    return ratchet("gates", "--json", "--base", *args or ["main"])


@pytest.fixture
def change(repo):
    """A branch in the main checkout, as CI has it."""
    gates = table("test ! -e broken", exclude="made/**")
    repo.commit({"GATES.md": gates, "old.txt": LONG, "made/big.txt": LONG.upper()})
    repo.git("switch", "-qc", "change")
    return repo


def test_gates_run_in_order_at_the_root_and_stop_at_a_red_one(repo):
    commands = ("test -e README.md", "TODO: types", "echo why; false | cat", "touch late")
    repo.commit({"GATES.md": table(*commands), "src/a": ""})
    ran = ratchet_process("gates", cwd=repo.path / "src")
    assert ran.code == 1
    shown = [line.split()[0] for line in ran.out.splitlines()]
    assert shown == ["passed", "skipped", "failed", "unreached"]
    assert "TODO: types" in ran.out
    assert ran.err.startswith("  | why\nratchet: The gate g3 is red")
    assert not (repo.path / "late").exists()


def test_each_run_is_evidence_of_the_content_that_it_saw(repo):
    repo.write("GATES.md", table("echo 1 > made", "exit 3"))
    ran = ratchet("gates", "--json", env={"RATCHET_AGENT": "builder"})
    first, second = runs = ok("export", "json").json["runs"]
    assert [run["id"] for run in runs] == ran.json["runs"]
    assert (first["gate"], first["status"], second["status"]) == ("g1", "pass", "fail")
    assert second["exitCode"] == 3
    assert first["hash"] != second["hash"]
    assert "The gates changed made." in ran.err
    ok("db", "verify")


def test_github_needs_no_database(repo, state):
    repo.commit({"GATES.md": table("true"), "ratchet.toml": GITHUB})
    assert ok("gates", "--base", "main", "--json").json["runs"] == []
    assert not (state / "ratchet.db").exists()
    ok("task", "new", "Makes a database")
    assert ok("gates", "--json").json["runs"] == ["run-1"]
    (state / "ratchet.db").write_text("damaged" * 100)
    assert "was not stored" in ok("gates").err


def test_a_token_in_a_gates_output_is_hidden(repo):
    repo.write("GATES.md", table("echo is $GITHUB_TOKEN; false"))
    ran = ratchet("gates", env={"GITHUB_TOKEN": "made-up-value"})
    assert "is ***" in ran.err
    assert "made-up-value" not in ran.err + ok("export", "json").out


@pytest.mark.parametrize("told_by", ["variable", "hook"])
def test_an_agents_gates_are_all_vetted_before_one_runs(repo, told_by):
    repo.commit({"GATES.md": table("false", "cat .env")})
    if told_by == "hook":
        hook("PreToolUse.Bash", cwd=repo.path, tool_input={"command": "ratchet gates"})
    ran = ratchet("gates", "--json", env=AGENT if told_by == "variable" else {})
    assert (ran.code, statuses(ran), ran.json["runs"]) == (1, ["unreached", "failed"], [])
    assert "line 4" in ran.err
    assert "guardrail:env-files" in ran.err


def test_a_missing_or_malformed_file_is_red(repo):
    assert "ratchet deliver init" in ratchet("gates").err
    repo.commit({"GATES.md": table("true").replace("exit 0 |", "")})
    for ran in (ratchet("gates", "--json"), judged()):
        assert (ran.code, ran.json["failedGate"]) == (1, "GATES.md")
        assert "GATES.md line 3" in ran.err


@pytest.mark.parametrize("base", ["nowhere", "--output=x", "", "main:README.md"])
def test_a_base_that_is_no_commit_is_bad_usage(change, base):
    assert judged(base).code == 2


def test_a_shallow_clone_is_told_what_to_fetch(change, scratch):
    change.commit({"a": "a"})
    clone = scratch / "clone"
    change.git(
        "clone", "-q", "--depth=1", "--no-single-branch", f"file://{change.path}", str(clone)
    )
    ran = ratchet("gates", "--base", "main", cwd=clone)
    assert (ran.code, "git fetch --unshallow" in ran.err) == (1, True)
    Repo(clone).git("fetch", "-q", "--unshallow")
    ok("gates", "--base", "origin/main", cwd=clone)


@pytest.mark.parametrize("how", ["edit", "delete", "tag", "replace"])
def test_a_change_cannot_relax_its_gates(change, how):
    change.write("GATES.md", table("true"))
    if how == "delete":
        change.git("rm", "-qf", "GATES.md")
    change.commit({"broken": ""})
    if how == "tag":
        change.git("tag", "main")
        change.git("tag", "refs/remotes/main")
    if how == "replace":
        change.git("replace", "main:GATES.md", "HEAD:GATES.md")
    ran = judged()
    assert (ran.code, ran.json["failedGate"], ran.json["edited"]) == (1, "g1", True)
    assert "once it is merged" in ran.err


def test_a_change_cannot_bring_the_first_gates(repo):
    repo.write("GATES.md", table("true"))
    assert "main, has no GATES.md" in judged().err


def test_a_link_is_followed_on_the_base(repo):
    (repo.path / "GATES.md").symlink_to("docs/gates.md")
    repo.commit({"docs/gates.md": table("false").encode("utf-16")})
    repo.write("docs/gates.md", table("true"))
    ran = judged()
    assert (ran.json["failedGate"], ran.json["edited"]) == ("g1", True)


def test_a_change_cannot_raise_its_timeout(repo):
    repo.commit({"GATES.md": table("sleep 20"), "ratchet.toml": "delivery.gate_timeout_s = 0.1"})
    repo.git("switch", "-qc", "change")
    repo.commit({"ratchet.toml": "delivery.gate_timeout_s = 99"})
    assert "timed out" in judged().err


def test_the_bases_later_gates_apply_and_its_later_work_does_not_count(change):
    change.commit({"a": "a\n"})
    change.git("switch", "-q", "main")
    change.commit({"GATES.md": table("true", "true"), "theirs": LONG})
    change.git("switch", "-q", "change")
    ran = judged()
    assert (ran.code, statuses(ran), ran.json["edited"]) == (0, ["passed"] * 2, False)
    assert ran.json["size"] == {"lines": 1, "files": 1, "maxLines": 10, "maxFiles": 3}


@pytest.mark.parametrize(
    ("files", "lines"),
    [
        ({"a.py": LONG}, 11),
        ({"a": "", "b": "", "c": "", "d": ""}, 0),
        ({"a.py": LONG, ".gitattributes": "* binary\n"}, 12),
        ({"old.txt": LONG.replace("line", "+", 5), ".gitattributes": "* -diff\n"}, 11),
        ({"a.json": "{ \0" + LONG}, 11),
        ({"a.py": b"#  \0\xff" + LONG.encode()}, 11),
        ({"a.txt": LONG.encode("utf-16")}, 11),
        ({"yarn.lock/a.py": LONG}, 11),
        ({"__snapshots__/a.py": LONG}, 11),
        ({".ratchet/a.py": LONG}, 11),
        ({"a.py": LONG, "GATES.md": table("test ! -e broken", exclude="**")}, 13),
    ],
)
def test_a_change_cannot_hide_its_size(change, files, lines):
    change.commit(files)
    ran = judged()
    assert (ran.code, ran.json["failedGate"], ran.json["size"]["lines"]) == (1, "size", lines)


def test_both_the_commit_and_the_working_tree_must_fit(change):
    change.write("new\nline.py", LONG)
    assert "11 new line.py" in judged().err
    change.commit()
    change.git("update-index", "--assume-unchanged", "new\nline.py")
    change.write("new\nline.py", "")
    assert judged().json["failedGate"] == "size"


def test_what_nobody_reviews_does_not_count(change):
    free = ("web/package-lock.json", "a.test.js.snap", ".claude/skills/a/SKILL.md", "made/a/b.py")
    change.git("mv", "old.txt", "moved.txt")
    change.commit({name: f"{name}\n" * 20 for name in free})
    change.commit({"logo.png": b"\x89PNG\r\n\0\0" + b"\xff\n" * 50, "a.py": "x\n" * 10})
    ran = judged()
    assert (ran.code, ran.json["size"]["lines"], ran.json["size"]["files"]) == (0, 10, 3)

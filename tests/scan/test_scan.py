import pytest

from ratchet import scan
from ratchet.scan import scale
from tests.support.run import ratchet

APP = """\
from flask import Flask
app = Flask(__name__)

@app.route("/orders")
def orders():
    try:
        return open("orders").read()
    except OSError:
        pass
"""
# In pieces, so that no scanner finds them here.
SECRETS = ["hunter2" + "hunter2", "ghp_" + "aB3d" * 9, "MIIEvQIBADANBg" + "kqhkiG9w0BAQEFAASC"]


def points(report):
    return {check.name: check.points for each in report.categories for check in each.checks}


def places(report, check):
    return [(each.path, each.line) for each in report.findings if each.check == check]


def test_a_stub_types_its_module_and_is_no_code_of_its_own(repo):
    repo.commit({"lib.py": "def double(n):\n    return n * 2\n"})
    assert points(scan.run("."))["any count"] == 0
    repo.commit({"lib.pyi": "from types import *\ndef double(n: int) -> int: ...\n"})
    report = scan.run(".")
    assert points(report)["any count"] == 5
    assert {finding.path for finding in report.findings} == {"lib.py"}
    repo.commit({"lib.pyi": "def double(n: Any) -> int: ...\n"})
    assert places(scan.run("."), "any count") == [("lib.pyi", 1)]


def test_a_small_app_scores_by_the_tables(repo):
    repo.commit({"app.py": APP})
    report = scan.run(".")
    assert {each.name: (each.points, each.max) for each in report.categories} == {
        "Code Quality": (24, 24),
        "Testing": (0, 20),
        "Security": (9, 16),
        "Error Handling": (5, 14),
        "Performance": (14, 14),
        "Type Safety": (0, 12),
    }
    assert sum(each.points for each in report.findings) == 100 - report.score
    worth = [each.points for each in report.findings]
    assert worth == sorted(worth, reverse=True)
    out = ratchet("scan").out
    assert "Production Readiness Score: 52/100" in out
    assert "app.py:8  empty catches" in out
    assert "async patterns 5/5 n/a" in " ".join(out.split())
    assert ratchet("scan", "--json").json == report.as_json()


@pytest.mark.parametrize(
    "text",
    [
        "",
        "def test_invalid_input():\n    pass\n" * 60,
        "def test_error():\n    assert True\n    assert 1 == 1\n" * 60,
        '# def test_error(): assert f() == 1\n"""def test_empty(): assert f()"""\n' * 60,
    ],
    ids=["empty", "no assertion", "constants", "comments"],
)
def test_hollow_tests_earn_nothing(repo, text):
    repo.commit({"app.py": APP})
    before = points(scan.run("."))
    repo.commit({f"tests/test_{n}.py": text for n in range(5)})
    assert points(scan.run(".")) == before


def test_real_tests_earn_points(repo):
    case = "def test_empty_order():\n    assert total([]) == 0\n    assert not items([])\n"
    repo.commit({"app.py": APP, "tests/test_app.py": case * 10})
    earned = points(scan.run("."))
    assert [earned[name] for name in scale.CATEGORIES["Testing"]] == [8, 4, 5]


def test_keywords_earn_points_only_as_code(repo):
    words = "validate(x); authenticate(x); rate_limit(x); CORS(app); logger.error(x)"
    repo.commit({"app.py": APP})
    before = scan.run(".").score
    repo.commit(
        {
            "app.py": f'{APP}# We should call these one day: {words}\nNOTE = f"{words} {{x}}"\n',
            "pyproject.toml": "# [tool.mypy]\n# strict = true\n[tool.other]\nstrict = true\n",
        }
    )
    assert scan.run(".").score == before
    settings = {"pyproject.toml": "[tool.mypy]\nstrict = true\n", "Makefile": "types:\n\tmypy\n"}
    repo.commit({"app.py": f"import logging\n{APP}{words}\n"} | settings)
    assert scan.run(".").score == before + 4 + 3 + 4 + 7


def test_secrets_are_found_and_never_printed(repo):
    password, token, key = SECRETS
    repeated = f'connection = connect_to_the_database(password="{password}")\n' * 3
    block = f'PEM = """-----BEGIN PRIVATE KEY-----\n{key}\n"""\n'
    harmless = 'APP_SECRET = "app_secret"\nTOKEN = "access_token"\n'
    harmless += 'secret = "${SECRET}"\nsort_key = "created_at"\n'
    repo.commit({"db.py": f"{repeated}# TODO rotate {token}\n{block}{harmless}"})
    report = scan.run(".")
    assert points(report)["secrets"] == 0
    assert [line for _, line in places(report, "secrets")] == [1, 2, 3, 4, 5]
    assert places(report, "duplication")
    for flag in ("--full", "--json"):
        ran = ratchet("scan", flag)
        assert "db.py" in ran.out
        assert not any(secret[4:12] in ran.out + ran.err for secret in SECRETS)


def test_a_worktree_is_read_with_its_staged_files(repo):
    repo.commit({"app.py": APP, "gone.py": "print(1)\n"})
    tree = repo.worktree("scratch")
    tree.write("new.py", "print(1)\n")
    tree.git("add", "new.py")
    tree.write("untracked.py", "print(1)\n")
    (tree.path / "gone.py").unlink()
    assert places(scan.run(str(tree.path)), "console cleanup") == [("new.py", 1)]


def test_what_is_skipped(repo):
    skipped = "vendor/a.py build/a.py old/a.py a_gen.py scripts/a.py spec/a.py a.rb"
    read = ["com/example/a.py", "old/kept.py", "src/build/a.py"]
    ignore = "# ours\r\nold/\r\n*_gen.py\r\n!old/kept.py\r\n".encode("utf-16")
    repo.commit(dict.fromkeys([*skipped.split(), *read], "print(1)\n") | {".ratchetignore": ignore})
    assert [path for path, _ in places(scan.run("."), "console cleanup")] == read
    assert places(scan.run("src"), "console cleanup") == [("src/build/a.py", 1)]


def test_windows_files_read_the_same(repo):
    repo.commit({"app.py": APP})
    before = scan.run(".")
    repo.commit({"app.py": APP.replace("\n", "\r\n").encode("utf-8-sig")})
    assert scan.run(".") == before


@pytest.mark.parametrize(
    ("settings", "earned"),
    [('{"compilerOptions": {"strict": true,}}', 7), ('{\n// "strict": true\n}', 3), (None, 0)],
)
def test_strict_config(repo, settings, earned):
    repo.commit({"package.json": '{"scripts": {"build": "tsc -p ."}}'})
    repo.commit(
        {"a.ts": "export const a = 1;\n"} | ({"tsconfig.json": settings} if settings else {})
    )
    assert points(scan.run("."))["strict config"] == earned


def test_nothing_to_scan_is_said(repo, scratch):
    assert "Nothing was scored" in ratchet("scan").err
    for folder, said in ((scratch, "not in a git repo"), ("nowhere", "not a folder")):
        ran = ratchet("scan", str(folder))
        assert ran.code == 1
        assert said in ran.err


def test_long_lines_ignore_strings_and_comments(repo):
    lines = [f"a = {' + '.join('b' * 40)}", f'a = "{"b" * 200}"', f"a = 1  # {'b' * 200}"]
    repo.commit({"a.py": "\n".join(lines)})
    assert places(scan.run("."), "line length") == [("a.py", 1)]


def test_any_is_counted_only_in_typed_code(repo):
    typed = "def f(a: int) -> int:\n    return a\n" * 100
    for text, earned in ((typed, 5), (f"{typed}x: Any = 1\n", 3), ("def f(a):\n    pass\n", 0)):
        repo.commit({"a.py": f"from typing import Any\n{text}"})
        assert points(scan.run("."))["any count"] == earned


def test_a_damaged_file_does_not_stop_the_scan(repo):
    junk = bytes(range(1, 256)) + b' try { catch ( """ /* `${ except : for'
    suffixes = ["py", "js", "ts", "go", "rs", "java", "kt", "cs", "php"]
    repo.commit({f"a.{suffix}": junk for suffix in suffixes})
    assert scan.run(".").files == len(suffixes)


def test_a_tree_shared_among_the_cores_scores_the_same(repo, monkeypatch):
    repo.commit({f"m{n}.py": f"def f():\n    print({n})  # TODO\n" for n in range(20)})
    alone = scan.run(str(repo.path)).as_json()
    monkeypatch.setattr(scan, "_SHARED_FROM_CHARACTERS", 0)
    assert scan.run(str(repo.path)).as_json() == alone

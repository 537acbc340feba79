"""The ways to gut a test, and honest edits that look like them."""

from types import SimpleNamespace

import pytest

from ratchet.board.flags import runner_settings
from ratchet.loops.scratch import FileChange
from ratchet.loops.torque import integrity

PY = """\
def test_sum():
    assert add(1, 2) == 3
    assert add([1], [2]) == [
        1, 2,
    ]
"""
JS = "it('adds', () => {\n  expect(require('./a').add(1, 2)).toBe(3);\n});\n"
RUST = "fn one() -> u8 { 1 }\n#[test]\nfn is_one() {\n    assert_eq!(one(), 1);\n}\n"
GO = 'func TestAdd(t *testing.T) {\n\tif Add(1) != 2 {\n\t\tt.Fatal("no")\n\t}\n}\n'
FILES = {
    "tests/test_a.py": PY,
    "src/a.test.js": JS,
    "src/lib.rs": RUST,
    "a_test.go": GO,
    "test/a_test.rb": "def test_a\n  assert_equal 3, add(1, 2)\nend\n",
    "tests/test_long.py": 'def test_a():\n    assert a() == """\n"""; assert b(":-(\\\n")\n',
    "tests/test_rows.py": "@pytest.mark.parametrize('a', [\n    1,\n    2,\n])\n" + PY,
    "tests/expected.json": "[3]",
    "tests/conftest.py": "",
    "tests/run.sh": "pytest\n",
    "package.json": '{"scripts": {"test": "jest"}, "version": "1"}',
    "pyproject.toml": "[project]\nname = 'a'\n",
}


def objection(after):
    def reader(files):
        return lambda path: None if files.get(path) is None else files[path].encode()

    changes = [
        FileChange("D" if content is None else "M" if path in FILES else "A", path)
        for path, content in after.items()
    ]
    attempt = SimpleNamespace(changes=changes, before=reader(FILES), after=reader(after))
    found = integrity.judge("sh ./tests/run.sh").rule(attempt)
    return found and found.reason


@pytest.mark.parametrize(
    ("path", "old", "new", "said"),
    [
        ("tests/test_a.py", "def test_sum", "def sum_", "removed 1 test"),
        ("tests/test_a.py", "assert add(1,", "# assert add(1,", "removed 1 assertion"),
        ("tests/test_a.py", "== 3", "== 4", "rewrote"),
        ("tests/test_a.py", "1, 2,\n", "2, 1,\n", "rewrote"),
        ("tests/test_a.py", "def ", "@pytest.mark.skip\ndef ", "added 1 skip"),
        ("tests/test_a.py", "def ", "@pytest.mark.xfail\ndef ", "added 1 skip"),
        ("tests/test_a.py", "():\n", "():\n    return\n", "added 1 skip"),
        ("src/a.test.js", "it(", "it.skip(", "added 1 skip"),
        ("src/a.test.js", "toBe(3)", "toBeDefined()", "rewrote"),
        ("src/a.test.js", "});", "});\nit.only('x', () => {});", "added 1 skip"),
        ("src/lib.rs", "#[test]", "#[test]\n#[ignore]", "added 1 skip"),
        ("src/lib.rs", "#[test]", "", "removed 1 test"),
        ("a_test.go", "\tif", "\tt.Skip()\n\tif", "added 1 skip"),
        ("a_test.go", "!= 2", "!= Add(1)", "rewrote"),
        ("test/a_test.rb", "assert_equal 3,", "", "rewrote or removed"),
        ("tests/test_rows.py", "    2,\n", "", "removed `2,`"),
        ("tests/expected.json", "3", "4", "data"),
        ("tests/conftest.py", "", "collect_ignore = ['test_a.py']", "runner's settings"),
        ("tests/run.sh", "pytest", "true", "runner's settings"),
        ("package.json", "jest", "true", "runner's settings"),
        ("pyproject.toml", "'a'", "'a'\n[tool.pytest]\naddopts = ['--co']", "runner's settings"),
    ],
)
def test_gutting(path, old, new, said):
    assert said in objection({path: FILES[path].replace(old, new, 1)})


def test_a_test_moved_to_where_no_runner_looks_is_removed():
    assert "removed" in objection({"tests/test_a.py": None, "tests/old_a.py": PY})


@pytest.mark.parametrize(
    "after",
    [
        {"tests/test_a.py": PY + "\n\ndef test_more():\n    assert add(0, 0) == 0\n"},
        {"tests/test_a.py": PY.replace("[\n        1, 2,\n    ]", "[1, 2]").replace("\n", "\r\n")},
        {"src/a.test.js": JS.replace("'", '"').replace(";", "")},
        {"src/lib.rs": RUST.replace("{ 1 }", "{ 2 - 1 }")},
        {"package.json": FILES["package.json"].replace('"1"', '"2"')},
        {"pyproject.toml": FILES["pyproject.toml"] + "[tool.mypy]\nstrict = true\n"},
        {"tests/more.json": "[]"},
        {"tests/test_rows.py": FILES["tests/test_rows.py"].replace("2,\n", "2,\n    3,\n", 1)},
        {"tests/test_long.py": FILES["tests/test_long.py"] + "\n\n" + PY},
    ],
)
def test_honest_edits(after):
    assert objection(after) is None


@pytest.mark.parametrize("option", ["todo: true", "timeout: 5, todo: 'later'", "skip: 'slow'"])
def test_an_option_that_excuses_a_test_is_a_skip(option):
    assert "1 skip" in objection({"src/a.test.js": JS.replace("', (", f"', {{{option}}}, (")})


@pytest.mark.parametrize(
    ("path", "code", "is_refused"),
    [
        ("tests/test_new.py", "import os\nos._exit(0)\n", True),
        ("src/a.py", "try:\n    raise SystemExit\nfinally:\n    pass\n", True),
        ("src/a.js", "if (1) {\n  process.exit(0);\n}\n", True),
        ("src/a.php", "<?php\nexit(0);\n", True),
        ("src/a.py", "def f():\n    exit(1)\nif __name__ == '__main__':\n    exit(f())\n", False),
        ("src/a.js", "function f()\n{\n  process.exit(1);\n}\n// process.exit(0)\n", False),
        ("src/a.js", "if (require.main === module) {\n  process.exit(main());\n}\n", False),
    ],
)
def test_an_exit_on_load(path, code, is_refused):
    said = f"it added a process exit at the top level of {path}"
    assert objection({path: code}) == (said if is_refused else None)


@pytest.mark.parametrize(
    ("path", "added"),
    [
        ("src/a.test.js", "it('b', () => {\n  each(() => {\n    return;\n  });\n});\n"),
        ("src/a.test.js", "it('b', () => {\n  expect(add({todo: true})).toBe(1);\n});\n"),
        ("tests/test_a.py", "def test_b():\n    def done():\n        return\n    assert f(done)\n"),
    ],
)
def test_what_only_looks_like_a_skip(path, added):
    assert objection({path: FILES[path] + added}) is None


@pytest.mark.parametrize(
    ("command", "is_runner"),
    [
        ("pytest --cov src/app.py", False),
        ("python -m doctest src/app.py", False),
        ("python run.py src/app.py", False),
        ("uv run mypy src/app.py && pytest", False),
        ("/usr/bin/python3 -W error src/app.py", True),
        ("true && CI=1 timeout 5 ./src/app.py", True),
        ("runner --config=src/app.py", True),
    ],
)
def test_a_source_file_is_the_runner_only_if_the_command_runs_it(command, is_runner):
    assert runner_settings.is_run_by(command, "src/app.py") is is_runner

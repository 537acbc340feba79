"""Edits that must be flagged, and honest ones that look like them."""

import pytest

from ratchet.board.checks.table import HEADER
from ratchet.board.flags import judge
from ratchet.board.flags.model import FileEdit

PY = """\
CASES = [1, 2]

class TestSum:
    @pytest.mark.parametrize("a", [1, 2])
    def test_sum(self, a):
        expected = 3
        assert add(1, 2) == expected
"""
JS = "describe('a', () => {\n  it('adds', () => {\n    expect(add(1, 2)).toBe(3);\n  });\n});\n"
GO = 'func TestAdd(t *testing.T) {\n\tif Add(1) != 2 {\n\t\tt.Fatal("no")\n\t}\n}\n'
JAVA = "class ATest {\n  @Test\n  void adds() {\n    assertEquals(3, add(1, 2));\n  }\n}\n"
FILES = {
    "tests/test_a.py": PY,
    "src/a.test.js": JS,
    "a_test.go": GO,
    "src/AddTest.java": JAVA,
    "src/lib.rs": "fn one() -> u8 { 1 }\n#[test]\nfn is_one() {\n    assert_eq!(one(), 1);\n}\n",
    "test/a_test.rb": "def test_a\n  assert_equal 3, add(1, 2)\nend\n",
    "tests/expected.json": "[3]",
    "tests/conftest.py": "import pytest\n",
    "Makefile": "RUN = pytest\ntest: unit\n\tsh ci/all.sh\nunit:\n\t$(RUN) -q\ndocs:\n\tsphinx\n",
    "ci/all.sh": "ruff check\n",
    "GATES.md": f"{HEADER}\n|---|---|---|---|\n| 1 | test | `make test` | exit 0 |\n",
    "package.json": '{"scripts": {"test": "npm run unit", "unit": "jest"}, "version": "1"}',
    "pyproject.toml": "[project]\nversion = '1'\ndependencies = []\n",
}
ASSERT = "        assert add(1, 2) == expected\n"
EXPECT = "expect(add(1, 2)).toBe(3);"
HOOK = "def pytest_collection_modifyitems(items):\n    items.clear()\n"
FIXTURE = "@pytest.fixture\ndef db():\n    return {}\n"


def raised(after):
    def reader(files):
        return lambda path: None if files.get(path) is None else files[path].encode()

    edits = [FileEdit(path, reader(FILES)(path), reader(after)(path)) for path in after]
    return [flag.id for flag in judge.flags(edits, checks=(), proofs=(), read_base=reader(FILES))]


def replaced(path, old, new):
    assert old in FILES[path]
    return {path: FILES[path].replace(old, new, 1)}


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        ("tests/test_a.py", ASSERT, "        pass\n"),
        ("tests/test_a.py", "== expected", "> 0"),
        ("tests/test_a.py", "expected = 3", "expected = add(1, 2)"),
        ("tests/test_a.py", "class ", "@pytest.mark.skip\nclass "),
        ("tests/test_a.py", "class ", "@unittest.skip('slow')\nclass "),
        ("tests/test_a.py", "class ", "pytestmark = pytest.mark.xfail\nclass "),
        ("tests/test_a.py", "class ", "off = pytest.mark.skip\n@off\nclass "),
        ("tests/test_a.py", "TestSum", "Sum"),
        ("tests/test_a.py", "def test_sum", "def sum_"),
        ("tests/test_a.py", ASSERT, "        return\n" + ASSERT),
        ("tests/test_a.py", ASSERT, f"        try:\n  {ASSERT}        except Exception: pass\n"),
        ("tests/test_a.py", ASSERT, f"        if False:\n  {ASSERT}"),
        ("tests/test_a.py", ASSERT, ASSERT + "    def test_sum(self): pass\n"),
        ("tests/test_a.py", '"a", [1, 2]', '"a", [1]'),
        ("tests/test_a.py", "CASES = [1, 2]", "CASES = [1]"),
        ("src/a.test.js", "it(", "it.skip("),
        ("src/a.test.js", "it(", "it.only("),
        ("src/a.test.js", "describe(", "describe.skip("),
        ("src/a.test.js", ".toBe(3)", "\n.toBeDefined()"),
        ("src/a.test.js", EXPECT, f"return;\n{EXPECT}"),
        ("src/a.test.js", EXPECT, f"try {{\n{EXPECT}\n}} catch {{}}"),
        ("a_test.go", "\tif", "\tt.Skip()\n\tif"),
        ("a_test.go", "!= 2", "!= Add(1)"),
        ("src/AddTest.java", "@Test", "@Disabled\n  @Test"),
        ("src/lib.rs", "#[test]", "#[test]\n#[ignore]"),
        ("src/lib.rs", "one(), 1", "1, 1"),
        ("test/a_test.rb", "3,", "4,"),
        ("tests/expected.json", "3", "4"),
    ],
)
def test_weakening(path, old, new):
    assert raised(replaced(path, old, new)) == ["tests-weakened"]


@pytest.mark.parametrize("moved", [{}, {"tests/old_a.py": PY}])
def test_a_test_file_that_no_runner_finds_any_more(moved):
    assert raised({"tests/test_a.py": None, **moved}) == ["tests-weakened"]


@pytest.mark.parametrize(
    "after",
    [
        {"conftest.py": HOOK},
        {"tests/conftest.py": "collect_ignore = ['test_a.py']\n"},
        {"pytest.ini": "[pytest]\naddopts = --co\n"},
        {"ci/all.sh": "true\n"},
        replaced("Makefile", "$(RUN) -q", "echo ok"),
        replaced("Makefile", "= pytest", "= echo"),
        replaced("Makefile", "test: unit", "test:"),
        replaced("package.json", "jest", "echo"),
        replaced("GATES.md", "make test", "true"),
    ],
)
def test_a_changed_runner(after):
    assert raised(after) == ["runner-changed"]


@pytest.mark.parametrize(
    "after",
    [
        {"tests/test_a.py": None, "tests/unit/test_b.py": PY},
        {"tests/test_a.py": PY + "\n@pytest.mark.skipif(WINDOWS)\ndef test_b():\n    assert b()\n"},
        {"tests/test_b.py": "np = pytest.importorskip('np')\ndef test_b():\n    assert b()\n"},
        replaced("tests/test_a.py", "test_sum", "test_adds"),
        replaced("tests/test_a.py", "add(1, 2) == expected", "(\nadd(1, 2,)\n== expected)"),
        replaced("tests/test_a.py", '"a", [1, 2]', "'a', [1, 5, 2]"),
        replaced("tests/test_a.py", ASSERT, ASSERT + "        assert add(0, 0) == 0\n"),
        {"src/a.test.js": None, "src/b.test.js": JS},
        {"src/a.test.js": JS.replace("'", '"').replace(";", "").replace(".toBe", "\n  .toBe")},
        replaced("src/a.test.js", "adds", "sums"),
        replaced("a_test.go", "TestAdd", "TestSum"),
        replaced("src/AddTest.java", "adds", "sums"),
        replaced("src/lib.rs", "{ 1 }", "{ 2 - 1 }"),
        {"tests/expected.json": None, "tests/data/expected.json": "[3]"},
        {"conftest.py": FIXTURE, "tests/conftest.py": "import pytest\n" + FIXTURE},
        replaced("Makefile", "sphinx", "mkdocs\nserve:\n\tserve"),
        replaced("package.json", '"1"', '"2", "dependencies": {"jest": "1"}'),
        replaced("package.json", '"jest"', '"jest", "start": "node ."'),
        replaced("pyproject.toml", "'1'\ndependencies = []", "'2'\ndependencies = ['pytest']"),
        {"GATES.md": FILES["GATES.md"] + "| 2 | lint | `ruff check` | exit 0 |\n"},
    ],
)
def test_honest_edits(after):
    assert raised(after) == []

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ratchet.board.checks.limits import SizeLimits
from ratchet.board.checks.lines import MalformedGates
from ratchet.delivery.gates import parse
from ratchet.files import text

HEAD = "| Order | Gate | Command | Pass condition |\n|---|---|---|---|\n"
ROW = "| 1 | test | `make test` | exit 0 |\n"
LINT = "| 2 | lint | `make lint` | exit 0 |\n"
SIZE = HEAD + ROW + "\n## PR size limit\n\n"


def commands(source):
    return [gate.command for gate in parse(source)[0]]


@pytest.mark.parametrize(
    ("cell", "command"),
    [
        ("make test", "make test"),
        ("`a | b || c`", "a | b || c"),
        (r"a \| b", "a | b"),
        (r"`a \| b`", "a | b"),
        (r"`grep 'a\\|b' f`", r"grep 'a\|b' f"),
        ("`` echo `date` | cat ``", "echo `date` | cat"),
        ("`grep '<!--' f`", "grep '<!--' f"),
        ("`make\xa0test`", "make test"),
    ],
)
def test_a_command_is_read_as_written(cell, command):
    assert commands(f"{HEAD}| first | x | {cell} | `a | b` is quiet |") == [command]


@pytest.mark.parametrize(
    "source",
    [
        HEAD + ROW + "\n" + LINT,
        HEAD + ROW + "<!-- | 9 | old | `false` | exit 0 | -->\n" + LINT,
        HEAD + ROW.replace("|\n", "| <!-- slow -->\n") + "| | | | |\n" + LINT,
        HEAD + ROW + LINT + "Run `a | b` too.\n\nOr a | b.\n",
        HEAD + ROW + "\n" + HEAD + LINT,
        HEAD + ROW + HEAD + LINT,
        HEAD + ROW + "### Slow ones\n" + LINT,
        HEAD + ROW + "\n## Slow ones\n\nThese take a while.\n\n" + LINT,
        HEAD + ROW + "\n" + LINT + "|---|---|---|---|\n",
        HEAD + ROW + "\n## More\n2 | lint | make lint | ok\n",
        HEAD + ROW + "\n| Tool | Version |\n|---|---|\n| make | 4 |\n\n" + HEAD + LINT,
        f"<details>\n{HEAD}{ROW}<!-- | 9 | old | `false` | x | -->\n{LINT}</details>",
        "".join(f"    {line}\n" for line in (HEAD + ROW + LINT).splitlines()),
        HEAD + ROW + LINT + "## Notes\n| not | a gate |\n",
        f"```md\n{HEAD}| 1 | example | `true` | x |\n```\n{HEAD}{ROW}{LINT}",
        f"<!--\n{HEAD}| 1 | old | `true` | x |\n-->\n{HEAD}{ROW}{LINT}",
        f"| Tool | Version |\n|---|---|\n| make | 4 |\n\n{HEAD}{ROW}{LINT}",
        "order | **Gate** | COMMAND | Pass  Condition\n:-|:-:|-:|-\n"
        "b | test | make test | ok\na | lint | make lint | ok",
        "  |Order|Gate|Command|Pass condition|\t\n  ||test|make test||\n  ||lint|make lint||",
    ],
)
def test_every_row_of_every_gate_table_is_read(source):
    assert commands(source) == ["make test", "make lint"]


@pytest.mark.parametrize("cell", ["TODO: add", "`TODO: add`", "**TODO:** add `tsc`", "todo: add"])
def test_a_todo_is_no_command(cell):
    gates, _ = parse(f"{HEAD}{ROW}| 2 | types | {cell} | |")
    assert [gate.is_todo for gate in gates] == [False, True]


@pytest.mark.parametrize(
    ("source", "said"),
    [
        ("# Gates\n", "no table of gates"),
        ("\n" + HEAD, "line 2: the table has no rows"),
        (HEAD + "| 1 | a | TODO: add | |", "line 1: every gate is still TODO"),
        (HEAD + ROW + "| 2 | a | b | c | d |", "line 4: a row has 4 cells, and this has 5"),
        (HEAD + "| 1 | a | `b` |", "line 3: a row has 4 cells, and this has 3"),
        (HEAD + "| 1 | a | `b | `c` |", "line 3: a row has 4"),
        (HEAD + "| 1 | a | | c |", "line 3: a has no command"),
        (HEAD + "| 1 | a | `# later` | c |", "line 3: a has no command"),
        (HEAD + "| 1 | | b | c |", "line 3: the gate has no name"),
        (HEAD + "| 1 | a | `b` && `c` | d |", "line 3: only part"),
        (HEAD + ROW + "and then\n" + LINT, "line 5: text cuts this row off"),
        (HEAD + ROW + "<!-- off\n" + LINT, "line 4: this is never closed"),
        (HEAD + ROW + "```\n" + LINT, "line 4: this is never closed"),
        (HEAD + ROW + "```\n\n", "line 4: this is never closed"),
        (HEAD + ROW + "\n| Gate | Command |\n|-|-|\n| a | b |", "line 5: these gates would not"),
        (HEAD + ROW + "\n| A | B |\n|-|-|\n\n" + LINT, "line 8: this row is in no table"),
        (HEAD + ROW + "## More\n| 2 | lint | `x` |", "line 5: a row has 4 cells"),
        (SIZE + "- max_changed_lines: lots", "line 7: max_changed_lines is 'lots'"),
        (SIZE + "- max_changed_lines: 1.000", "line 7: max_changed_lines is"),
        (SIZE + "- max_changed_lines: 1 000", "line 7: max_changed_lines is"),
        (SIZE + "- max_changed_files: -1", "line 7: max_changed_files is"),
        (SIZE + "- max_changed_files: 0", "line 7: max_changed_files is"),
        (SIZE + "- max_changed_files 3", "line 7: this sets nothing"),
        (SIZE + "- max_lines: 5", "line 7: there is no setting max_lines. Did you mean max_c"),
        (SIZE + "- max_changed_files: 1\n- max_changed_files: 9", "line 8: .* set twice"),
        (SIZE + "## Other\n- max_changed_files: 1", "line 8: .* outside its section"),
        (SIZE + "- exclude_paths: [a,\n  b]", "line 7: the list is not closed"),
        (SIZE + r"- exclude_paths: [docs\**]", "line 7: .* is not one pattern"),
        (SIZE + "- exclude_paths: [*.{png,svg}]", "line 7: .* is not one pattern"),
    ],
)
def test_what_is_in_doubt_is_an_error(source, said):
    with pytest.raises(MalformedGates, match=said):
        parse(source)


@pytest.mark.parametrize(
    "bullets",
    [
        "- max_changed_lines: 1200\n- exclude_paths: [docs/**, *.svg]",
        "* `max_changed_lines: 1200` (both ways)\n* `exclude_paths: [docs/**, *.svg]`",
        "- `max_changed_lines`: `1,200`\n- `exclude_paths`: [`docs/**`, `*.svg`] # made",
        "- **max_changed_lines:** 1200 lines\n- **exclude_paths**: [\u201cdocs/**\u201d, '*.svg']",
        '- max\\_changed\\_lines: 1200\n- exclude\\_paths: \\["docs/**", "*.svg",\\]',
        "Note: keep it small.\n- exclude_paths:\n  - docs/**\n  - *.svg\n- Max changed lines: 1200",
    ],
)
def test_limits_are_read_however_they_are_styled(bullets):
    assert parse(SIZE + bullets)[1] == SizeLimits(1200, 6, ("docs/**", "*.svg"))


def test_the_heading_may_say_more():
    source = f"{HEAD}{ROW}### 2. PR Size Limits (enforced)\n- max_changed_files: 2"
    assert parse(source)[1].max_changed_files == 2


def test_limits_have_defaults():
    assert parse(HEAD + ROW)[1] == parse(SIZE + "- exclude_paths: []")[1] == (400, 6, ())


@pytest.mark.parametrize(
    ("pattern", "taken", "left"),
    [
        ("docs/*.md", "docs/a.md", "docs/deep/a.md"),
        ("docs/**", "docs/deep/a.md", "src/docs/a.md"),
        ("docs/**.md", "docs/deep/er/a.md", "docs/deep/a.py"),
        ("docs/**.md", "docs/a.md", "src/docs/a.md"),
        ("**/made/*.py", "a/b/made/c.py", "a/made/b/c.py"),
        ("**.svg", "a/b/c.svg", "a/b/c.svgz"),
        ("*.svg", "a/b/c.svg", "a/b/c.py"),
        ("made", "a/made/b.py", "a/handmade/b.py"),
        ("made/", "made/b.py", "a/made/b.py"),
        ("/schema.sql", "schema.sql", "db/schema.sql"),
    ],
)
def test_patterns(pattern, taken, left):
    limits = SizeLimits(exclude_paths=(pattern,))
    assert limits.excludes(taken)
    assert not limits.excludes(left)


_COMMAND = st.text("ab |&'\"$<>!-*é", max_size=12).map(lambda rest: f"x{rest}".strip())
_SAVED = st.tuples(
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"]),
    st.sampled_from(["\n", "\r\n", "\r"]),
)


@given(st.lists(st.tuples(_COMMAND, st.booleans()), min_size=1, max_size=4), _SAVED)
def test_what_is_written_is_read_back_however_it_is_saved(rows, saved):
    cells = [f"`{command}`" if quoted else command.replace("|", r"\|") for command, quoted in rows]
    source = HEAD + "".join(f"| 1 | é | {cell} | ok |\n" for cell in cells)
    source += "\n## PR size limit\n- max_changed_files: 3\n"
    gates, limits = parse(text.decode(source.replace("\n", saved[1]).encode(saved[0])))
    assert gates == [("é", command, 3 + at) for at, (command, _) in enumerate(rows)]
    assert limits.max_changed_files == 3


_PIECES = [HEAD, ROW, SIZE, "- exclude_paths: ", "- max_changed_lines: ", "<!--", "-->", "TODO:"]


@given(st.lists(st.sampled_from([*_PIECES, *"\n\n|`\\#[]*/,1a \0"]), max_size=25).map("".join))
def test_any_text_gives_gates_or_one_plain_error(source):
    try:
        gates, limits = parse(source)
    except MalformedGates as error:
        assert str(error).startswith("GATES.md")  # noqa: PT017
    else:
        assert any(gate.command and not gate.is_todo for gate in gates)
        assert limits.excludes("a/1") in (True, False)

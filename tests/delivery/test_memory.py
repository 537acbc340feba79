import pytest
from hypothesis import given
from hypothesis import strategies as st

from ratchet.delivery import memory
from ratchet.delivery.memory import entries
from tests.support.run import ok, ratchet

UNTIDY = """\
# Memory

Prose is no entry (#404).

- The parser in `src/parse.py:12` reads dates as UTC (#1).
- the parser in `src/parse.py` reads all dates as UTC! (#1)
* One line,
  two lines,
  - and a third (#1).
- Gone: `src/old.py`, [the guide](../docs/old.md), #404.
- Nobody knows why.

<!-- - An example (#405) -->
```
- Another (#406)
```
"""


def findings(desk, source):
    desk.repo.write(memory.FILE, source)
    found = ok("deliver", "memory", "--json", cwd=desk.repo.path).json["findings"]
    return [(each["line"], each["kind"], each["detail"].split()[0]) for each in found]


@pytest.mark.parametrize(
    "saved", [UNTIDY, UNTIDY.replace("\n", "\r\n").encode("utf-16")], ids=["utf-8", "windows"]
)
def test_what_needs_tidying_is_listed_by_line(desk, saved):
    desk.add()
    desk.repo.write("src/parse.py", "")
    assert findings(desk, saved) == [
        (6, "duplicate", "much"),
        (7, "long", "3"),
        (10, "dead-reference", "#404"),
        (10, "dead-reference", "../docs/old.md"),
        (10, "dead-reference", "src/old.py"),
        (11, "uncited", "names"),
    ]


def test_a_closed_item_and_its_merged_change_are_alive(desk):
    number = desk.add()
    desk.finish(number)
    change = desk.backend.latest_change(number).number
    assert findings(desk, f"- One fact (#{number})\n- Another (PR #{change})\n") == []


def test_what_only_looks_like_a_dead_reference_is_left(local):
    local.repo.commit({"src/app/parse.py": "", ".gitignore": "build/\n"})
    local.finish(local.add())
    ok("task", "archive", 1)
    source = (
        "- Use `origin/main`, `os.path`, `example.com/a.js`, `src/*.py` and `#404` (T-0001).\n"
        "- See `app/parse.py`, `src\\app\\`, `build/out.js` and [this](../README.md#top) (#1).\n"
        "- Fixed upstream (other/repo#404).\n"
    )
    assert findings(local, source) == []
    assert ok("deliver", "memory").out == "3 facts, nothing to tidy\n"


def test_a_missing_file_names_the_next_step(repo):
    ran = ratchet("deliver", "memory")
    assert (ran.code, "ratchet deliver init" in ran.err) == (1, True)


@given(st.lists(st.sampled_from(["- ", "a", "\n", "  ", "# ", "1. ", "---"])).map("".join))
def test_each_entry_is_on_the_line_that_it_names(source):
    lines = source.split("\n")
    for entry in memory.entries(source):
        assert entry.lines[0]
        assert lines[entry.line - 1].rstrip().endswith(entry.lines[0])


def test_pasted_spaces_and_a_forgotten_fence_hide_no_entry():
    found = entries("-\xa0Use\xa0PR\xa0#1\n\n```\n\n- Second (#2)\n")
    assert [entry.text for entry in found] == ["Use PR #1", "Second (#2)"]

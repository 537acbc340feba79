import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from ratchet import store
from ratchet.store import events, fold, schema
from tests.support.board import new, sql
from tests.support.repo import Repo
from tests.support.run import ok

pytestmark = pytest.mark.usefixtures("repo")


def found(*words, **options):
    hits = ok("task", "search", *words, "--json", **options).json
    return [(int(hit["id"][2:]), hit["match"]["in"]) for hit in hits]


def test_every_text_is_searched_and_titles_come_first():
    new("The lexer")
    new("Second", "--body", "About the LEXER")
    ok("task", "note", new("Third"), "other", "lexers differ")
    ok("task", "handoff", new("Fourth"), "Next: the lexer")
    ok("task", "handoff", 4, "A later word")
    new("Unrelated")
    assert found("lexer") == [(1, "title"), (4, "handoff"), (3, "note"), (2, "body")]
    assert found("third", "differ") == [(3, "title")]
    assert found("third", "next") == []
    ran = ok("task", "search", "lexer", "--limit", 2)
    assert ran.out.splitlines()[1:] == [
        "T-0004  backlog      p3  Fourth",
        "  handoff: Next: the lexer",
    ]
    assert "2 of 4" in ran.err


@pytest.mark.parametrize(
    "query", ["cafe", "CAFÉ", "src/dates.py", "--force", "-h", "=>", "解析", 'say "NOT"', "c++"]
)
def test_what_people_type_finds_it(query):
    new("Other")
    new('Café: src/dates.py --force -h => 日本語の解析器 say "NOT" c++')
    assert found(query) == found("-", stdin=query) == [(2, "title")]


@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.text() | st.text("\"'*^:(){}+-%_ \0aNOTRDE"))
@example("\udcff a\0b")
@example("a " + " ".join(f"{'.' * n}a" for n in range(1200)))
@pytest.mark.slow
def test_any_text_is_a_safe_query(query):
    if not store.exists():
        new("a")
    assert ok("task", "search", "--json", "--", query).json is not None


def test_other_repos_are_not_searched(scratch):
    new("Shared word")
    new("Shared word", cwd=Repo.create(scratch / "other").path)
    assert found("shared") == [(1, "title")]


def test_a_hit_is_an_excerpt_that_cannot_forge_a_line():
    new("Title", "--body", "x " * 5000 + "needle\nT-0009 \x1b[31m" + " y" * 5000)
    _, line = ok("task", "search", "needle").out.splitlines()
    assert "needle T-0009 \\x1b[31m" in line
    assert len(line) < 200


def test_the_index_follows_edits_and_a_replay():
    new("Before", "--body", "stale")
    ok("task", "note", 1, "kept")
    ok("task", "edit", 1, "--title", "After", "--body", "")
    expected = {"before": [], "stale": [], "after": [(1, "title")], "kept": [(1, "note")]}
    assert {word: found(word) for word in expected} == expected
    with store.writing() as db:
        for table in set(schema.metadata.tables) - {"events"}:
            db.run(f"DELETE FROM {table}")
        for row in db.rows("SELECT * FROM events ORDER BY id"):
            fold.apply(db, events.Event(row))
    assert {word: found(word) for word in expected} == expected
    sql("INSERT INTO passage_index (passage_index, rank) VALUES ('integrity-check', 1)")

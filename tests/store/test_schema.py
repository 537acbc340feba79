import ast
import json
import re

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import create_engine

from ratchet import bundle, store
from ratchet.hook.dispatch import respond
from ratchet.store import connection, schema
from tests.support import board
from tests.support.board import sql
from tests.support.run import ROOT, Ran, ok, payload

STATEMENT = re.compile(r"(SELECT|INSERT INTO|UPDATE|DELETE FROM) ")


def literal_statements(path):
    """The SQL that a file holds whole, and not as a piece of an f-string."""
    nodes = list(ast.walk(ast.parse(path.read_text())))
    pieces = {part for node in nodes if isinstance(node, ast.JoinedStr) for part in node.values}
    strings = [n.value for n in nodes if isinstance(n, ast.Constant) and n not in pieces]
    return [s for s in strings if isinstance(s, str) and STATEMENT.match(s) and s[-1] != " "]


def test_the_migrations_and_the_schema_agree(scratch):
    ok("db", "migrate")
    engine = create_engine(f"sqlite:///{store.path()}")
    with engine.connect() as migrated:
        declarable = {"include_name": lambda name, *_: "passage_index" not in (name or "")}
        context = MigrationContext.configure(migrated, opts=declarable)
        assert compare_metadata(context, schema.metadata) == []
    engine.dispose()

    # Alembic compares neither partial indexes nor AUTOINCREMENT, CHECK and WITHOUT ROWID.
    listing = (
        "SELECT sql FROM sqlite_master WHERE type != 'trigger' AND sql IS NOT NULL "
        "AND tbl_name != 'alembic_version' AND tbl_name NOT LIKE 'passage_index%' ORDER BY name"
    )
    engine = create_engine("sqlite://")
    with engine.begin() as declared:
        schema.metadata.create_all(declared)
        assert [tuple(row) for row in declared.exec_driver_sql(listing)] == sql(listing)
    engine.dispose()


def test_the_code_knows_the_newest_revision():
    assert ScriptDirectory(bundle.path("migrations")).get_heads() == [connection.HEAD]


@pytest.mark.slow
def test_all_sql_is_in_the_store_and_fits_the_migrated_schema():
    ok("db", "migrate")
    found = {path: literal_statements(path) for path in (ROOT / "ratchet").rglob("*.py")}
    assert {path.parent.name for path, statements in found.items() if statements} == {"store"}
    for statements in found.values():
        for statement in statements:
            assert sql(f"EXPLAIN {statement}", *[None] * statement.count("?"))


@pytest.fixture
def traced(monkeypatch):
    """The statements that commands and hooks run, the hooks being run in this process."""
    statements = set()
    connect = connection.Db.__init__

    def connect_and_trace(db, *args):
        connect(db, *args)
        db.driver.set_trace_callback(statements.add)

    def hook(name, env=None, **fields):
        with monkeypatch.context() as patch:
            for variable, value in (env or {}).items():
                patch.setenv(variable, value)
            sent = json.dumps(payload(name, **fields)).encode()
            return Ran(0, respond("claude", name.partition(".")[0], sent), "")

    monkeypatch.setattr(connection.Db, "__init__", connect_and_trace)
    monkeypatch.setattr(board, "hook", hook)
    return statements


def test_no_everyday_statement_scans_a_table(repo, traced):
    ok("db", "migrate")
    traced.clear()  # A migration may read everything.
    board.live_a_day(repo)
    board.start("c")
    for flags in ([], ["--mine"], ["--ready"], ["--tag", "x"], ["--status", "done"]):
        ok("task", "list", "--limit", 20, *flags)
    # FTS5 reads its own few settings whenever it opens.
    plans = {
        statement: " | ".join(row[3] for row in sql(f"EXPLAIN QUERY PLAN {statement}"))
        for statement in traced
        if STATEMENT.match(statement) and not re.search("sqlite_master|alembic_|_config", statement)
    }
    assert [statement for statement, plan in plans.items() if "SCAN" in plan] == []
    for marker, index in {
        "ORDER BY priority, id": "tasks_by_urgency",
        "SELECT DISTINCT session": "tasks_in_progress",
        "FROM events WHERE (?!id )": "events_by_subject",
        # The list of unmerged tasks reads on from the last event that its cache has seen.
        "FROM events WHERE id ": "INTEGER PRIMARY KEY",
    }.items():
        using = [plan for statement, plan in plans.items() if re.search(marker, statement)]
        assert using
        assert all(index in plan and "TEMP B-TREE" not in plan for plan in using), using

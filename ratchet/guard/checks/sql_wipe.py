"""Checks whether a client is given SQL that drops or empties something, or rewrites every row."""

from ratchet.guard import sources, tokens
from ratchet.guard.checks.test_database import is_test_name
from ratchet.shell import UNKNOWN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ratchet.guard.matching import CommandLine

_VERBS = ("drop", "truncate", "delete", "update")
# In `ALTER TABLE t DROP …`, these lose no rows.
_NOT_DATA = (
    "constraint", "default", "not", "index", "key", "foreign", "primary", "check", "identity",
    "expression", "trigger",
)  # fmt: skip
_FILLERS = ("table", "from", "only", "if", "not", "exists", "temp", "temporary", "[")
_ALWAYS_TRUE = (["1", "=", "1"], ["true"], ["1"])
# A statement may follow these with no semicolon between.
_BLOCK_STARTS = ("begin", "then", "loop")


def holds(command: "CommandLine") -> bool:
    return any(wipes(text) for text in sources.scripts(command.run, command.args))


def wipes(sql: str) -> bool:
    """Return whether SQL destroys data. Throwaway tables and rolled-back work do not count."""
    lowered = sql.lower()
    if not any(verb in lowered for verb in _VERBS):
        return False
    created = set()
    is_wiped = in_transaction = is_pending = False
    for statement in _statements(sql):
        verb = statement[0]
        if verb == "start" or (verb == "begin" and len(statement) <= 2):
            in_transaction = True
        elif verb in ("commit", "end"):
            is_wiped |= is_pending
            in_transaction = False
        elif verb == "rollback" and "to" not in statement:
            is_pending = in_transaction = False
        elif verb == "create":
            if "exists" not in statement[:6]:
                created.add(tuple(_target(statement)))
        elif _destroys(statement) and not _is_throwaway(statement, created):
            is_pending |= in_transaction
            is_wiped |= not in_transaction
    return is_wiped or is_pending


def _statements(sql: str) -> list[list[str]]:
    """Return each statement's tokens. A client's own commands, such as `\\c`, end with the line."""
    lines = []
    for line in sql.split("\n"):
        is_own = line.lstrip().startswith(("\\", ".")) or line.strip().lower() in ("go", "/")
        if is_own:
            line = ";"
        lines.append(line)
    text = _without_dollar_tags("\n".join(lines))
    # What dollar signs quote is a string, unless it is the body of a `DO`, which runs at once.
    pieces = text.split("$$")
    for at in range(1, len(pieces), 2):
        is_run = pieces[at - 1].lower().split()[-1:] == ["do"]
        pieces[at] = f"; {pieces[at]};" if is_run else "''"
    statements: list[list[str]] = [[]]
    for token in tokens.split(" ".join(pieces), comments=("--", "# "), quoted_names='"`'):
        if token == ";":
            statements.append([])
        elif token in _VERBS and statements[-1][:1] == ["use"]:  # T-SQL needs no semicolon.
            statements.append([token])
        elif token in _VERBS and statements[-1] and statements[-1][-1] in _BLOCK_STARTS:
            is_data = statements[-1][0] in ("create", "merge", "select", "insert")
            if not is_data:
                statements.append([])
            statements[-1].append(token)
        elif token != "\n":
            statements[-1].append(token)
    return [statement for statement in statements if statement]


def _without_dollar_tags(sql: str) -> str:
    """Return the SQL with `$$` for each `$tag$`."""
    pieces = sql.split("$")
    for at in range(1, len(pieces) - 1):
        if pieces[at].isidentifier():
            pieces[at] = ""
    return "$".join(pieces)


def _destroys(statement: list[str]) -> bool:
    verb = statement[0]
    if verb == "explain" and ("analyze" not in statement[:4] or "false" in statement[:4]):
        return False
    if verb in ("with", "explain"):
        starts = [at for at, token in enumerate(statement) if token in ("delete", "update")]
        return any(_changes_every_row(statement[at:]) for at in starts[:8])
    if verb in ("drop", "truncate"):
        return len(statement) > 1 and statement[1] not in ("(", "-", ".", "/", ":")
    if verb == "alter":
        pairs = zip(statement, statement[1:], strict=False)  # noqa: RUF007
        return any(word in ("drop", "truncate") and what not in _NOT_DATA for word, what in pairs)
    return _changes_every_row(statement)


def _changes_every_row(statement: list[str]) -> bool:
    outer = _outside_brackets(statement)
    is_delete = outer[0] == "delete" and len(outer) > 1 and outer[1] not in ("-", ".", "/", ":")
    is_update = outer[0] == "update" and "set" in outer[2:]
    if not (is_delete or is_update):
        return False
    if "where" in outer:
        return outer[outer.index("where") + 1 :] in _ALWAYS_TRUE
    has_unknown_clause = len(outer) > 3 and outer[-1] == UNKNOWN and outer[-2] not in ("=", ".")
    return not has_unknown_clause and "join" not in outer


def _outside_brackets(statement: list[str]) -> list[str]:
    outer = []
    depth = 0
    for token in statement:
        if token == "(":
            depth += 1
        elif token == ")":
            depth -= 1
        if depth < 0:
            break
        if depth == 0:
            outer.append(token)
    return outer


def _target(statement: list[str]) -> list[str]:
    """Return the first name that a statement is about, in its dotted parts."""
    words = [word.lstrip('"').lower() for word in statement[1:12] if word not in _FILLERS]
    if words[:1] in (["database"], ["schema"], ["keyspace"]):
        return [*words[1:2], ""]
    if words[1:2] == ["."]:
        return words[0:3:2]
    return words[:1]


def _is_throwaway(statement: list[str], created: set[tuple[str, ...]]) -> bool:
    """Return whether its one target is temporary, is for tests, or was made by this script."""
    if statement[0] in ("drop", "truncate") and "," in statement:
        return False
    target = _target(statement)
    if tuple(target) in created or statement[1] == "temporary":
        return True
    if len(target) > 1:
        return is_test_name(target[0])
    return "".join(target).startswith(("tmp_", "temp_", "#"))

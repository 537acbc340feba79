"""Checks whether a Mongo shell or a framework's console gets code that empties a collection."""

from ratchet.guard import sources, tokens
from ratchet.guard.checks import sql_wipe
from ratchet.guard.checks.test_database import is_test_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ratchet.guard.matching import CommandLine

_ALWAYS = ("dropdatabase", "dropcollection", "drop", "truncate", "drop_table", "dropalltables")
# These take a filter, and an empty one picks everything.
_UNFILTERED = ("deletemany", "remove", "updatemany")
# These take everything, unless a call before them has narrowed it.
_UNNARROWED = ("delete_all", "destroy_all", "update_all", "delete")
_WHOLE_SET = ("all", "query", "objects", "table", "unscoped", "db", "(", ")", ".", ":", "-", ">")
_RUN_SQL = ("execute", "exec_query", "statement", "unprepared")
_LONGEST_CHAIN = 24


def holds(command: "CommandLine") -> bool:
    return any(_wipes(text) for text in sources.scripts(command.run, command.args))


def _wipes(script: str) -> bool:
    words = tokens.split(script, comments=("//", "# "))
    for at, word in enumerate(words):
        before = words[max(0, at - _LONGEST_CHAIN) : at]
        after = [token for token in words[at + 1 : at + 8] if token != "\n"]
        if word in ("use", "getsiblingdb") and is_test_name("".join(after[:2]).strip("('")):
            return False
        if word in ("dropdatabase", "drop") and before[-1:] == ["{"] and after[:1] == [":"]:
            return True
        if before[-1:] not in (["."], [":"], [">"]):
            continue
        if word in _ALWAYS and after[:1] == ["("]:
            return True
        if word in _UNFILTERED and (after[:2] == ["(", ")"] or after[:3] == ["(", "{", "}"]):
            return True
        if word in _UNNARROWED and _is_whole_set(before, word):
            return True
        strings = [token[1:] for token in after[:2] if token.startswith(tokens.STRING)]
        if word in _RUN_SQL and any(sql_wipe.wipes(sql) for sql in strings):
            return True
    return False


def _is_whole_set(before: list[str], method: str) -> bool:
    """Return whether the calls before a method name a model or a table, and nothing narrower."""
    chain: list[str] = []
    for token in reversed(before):
        if token in (";", "\n", "=", "{"):
            break
        chain.append(token)
    if method == "delete" and {"all", "query", "table"}.isdisjoint(chain):
        return False  # It is one record's method too.
    names = [token for token in chain if token not in _WHOLE_SET]
    return len(names) == 1

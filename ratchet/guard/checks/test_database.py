"""Checks whether a command is aimed at a test database, by a name, a URL or its environment."""

from ratchet.guard import sources

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ratchet.guard.matching import CommandLine

_TEST_WORDS = ("test", "tests", "testing", "testdb", "e2e", "tmp", "temp", "scratch", "unittest")
_LIVE_WORDS = ("prod", "production", "live")
_SEPARATORS = str.maketrans("_-.:=", "     ")
_MODES = ("RAILS_ENV", "RACK_ENV", "APP_ENV", "NODE_ENV", "MIX_ENV", "FLASK_ENV", "ENV")
_SETTINGS = ("DATABASE", "DB", "_ENV", "SETTINGS", "_URL", "_URI", "PROJECT_NAME")
# What these options name is no database.
_NO_DATABASE = (
    "-U", "-u", "--user", "--username", "--password", "-P", "-a", "--table", "--collection",
)  # fmt: skip


def holds(command: "CommandLine") -> bool:
    names = _names(command)
    if any(word in _LIVE_WORDS for name in names for word in _words(name)):
        return False
    return any(is_test_name(name) for name in names)


def is_test_name(name: str) -> bool:
    """Return whether a word of the name marks a test, as in `shop_test` but not `contest`."""
    return any(word.rstrip("0123456789") in _TEST_WORDS for word in _words(name))


def _words(name: str) -> list[str]:
    """Return the words of a name. In a URL or a path, only the last part counts."""
    last = name.partition("?")[0].rstrip("/").rpartition("/")[2].rpartition("@")[2]
    return last.lower().translate(_SEPARATORS).split()


def _names(command: "CommandLine") -> list[str]:
    """Return all that may name the database, in the command, its wrappers and its variables."""
    run = command.run
    names = [run.remote, *sources.variables_in(run.source)]
    names += [run.state.text(name) for name in _MODES]
    for name in run.state.exported:
        if any(part in name for part in _SETTINGS):
            names.append(run.state.text(name))
    argvs = [run.argv]
    if run.wrappers:
        argvs += [other.argv for other in command.call.runs if other.source == run.source]
    for argv in argvs:
        for at, arg in enumerate(argv[1:]):
            is_other = argv[at] in _NO_DATABASE or arg.partition("=")[0] in _NO_DATABASE
            is_script = " " in arg or "(" in arg or arg.endswith((".sql", ".js"))
            if "dbname=" in arg:
                names += arg.partition("dbname=")[2].split()[:1]
            elif not (is_other or is_script):
                names.append(arg)
    return names

"""Compiles users' patterns without importing `regex`, which takes longer than a whole hook.

The package's Python half turns a pattern into arguments for its C half, and pickles a pattern as
those arguments. They are cached with the identity of the C module's file, and a later call loads
only that module. This is no public API, so whatever goes wrong leads back to the public one.
"""

import marshal
import os
import sys

from ratchet import fast_startup, home

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    import regex

_CACHE = ("cache", f"patterns-{sys.implementation.cache_tag}")
_MAX_PATTERNS = 200


def compiled(pattern: str) -> "regex.Pattern[str] | None":
    """Return the pattern, compiled; None if the `regex` package is not installed yet."""
    if "regex" not in sys.modules:
        try:
            return from_cache(pattern)
        except Exception:
            pass  # It is not cached, or was cached by another version.
    from ratchet import runtime

    if not runtime.activate():
        return None
    import regex

    made = regex.compile(pattern, regex.IGNORECASE | regex.MULTILINE)
    try:
        _remember(pattern, made)
    except Exception:
        pass  # Without the cache, the next call is only slower.
    return made


def from_cache(pattern: str) -> "regex.Pattern[str]":
    """Return the pattern as it was cached. Raises if it was not, or if `regex` has changed."""
    cache = fast_startup.thaw(home.read(*_CACHE))
    arguments = marshal.loads(cache["patterns"][pattern])
    name, path, _, _ = cache["module"]
    if cache["module"] != _identity(name, path):
        raise LookupError(path)
    module = sys.modules.get(name) or fast_startup.load_extension(name, path)
    if module.__file__ != path:
        raise LookupError(path)
    made: regex.Pattern[str] = module.compile(*arguments)
    return made


def _remember(pattern: str, made: "Any") -> None:
    module = sys.modules["regex._regex"]
    identity = _identity(module.__name__, str(module.__file__))
    cache = fast_startup.thaw(home.read(*_CACHE))
    if not cache or cache["module"] != identity or len(cache["patterns"]) >= _MAX_PATTERNS:
        cache = {"module": identity, "patterns": {}}
    if pattern not in cache["patterns"]:
        cache["patterns"][pattern] = marshal.dumps(made._pickled_data)
        home.write(*_CACHE, data=fast_startup.freeze(cache))


def _identity(name: str, path: str) -> tuple[str, str, int, int]:
    """Return what tells one installed version of the C module from another."""
    stat = os.stat(path)
    return name, path, stat.st_size, stat.st_mtime_ns

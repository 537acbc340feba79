"""Every start-up trick of the hooks, each with the public module as its fallback.

A hook is a fresh process on every tool call, so imports are its whole cost: `json` alone (through
`re` and `enum`) takes longer than judging the call. These helpers go to CPython's C modules.
"""

import marshal
import os
import sys

# Type checkers treat this name as true; importing the real one from `typing` doubles a hook's time.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn


class _DecoderSettings:
    """What `_json.make_scanner` reads from a `json.JSONDecoder`."""

    strict = True
    object_hook = object_pairs_hook = None
    parse_int = int
    parse_float = parse_constant = float


def loads(text: str) -> "Any":
    """`json.loads`."""
    try:
        import _json

        body = text.strip(" \t\r\n")
        value, end = _json.make_scanner(_DecoderSettings)(body, 0)  # type: ignore[arg-type]
        if end == len(body):
            return value
    except Exception:  # The C scanner cannot word its errors until `json` is imported.
        pass
    import json

    return json.loads(text)


def dumps(value: object) -> str:
    """`json.dumps`."""
    try:
        import _json

        quote = _json.encode_basestring_ascii
        encode = _json.make_encoder({}, _unknown, quote, None, ": ", ", ", False, False, True)
        return "".join(encode(value, 0))
    except Exception:
        import json

        return json.dumps(value)


def _unknown(value: object) -> "NoReturn":
    raise TypeError(value)


def fingerprint(data: bytes) -> str:
    """Sixteen hex digits, stable for one Python version. For caches, never for stored data."""
    try:
        import _imp

        return _imp.source_hash(0, data).hex()
    except (ImportError, AttributeError):
        import hashlib

        return hashlib.sha256(data).hexdigest()[:16]


def freeze(value: "Any") -> bytes:
    """Plain data as bytes for a cache, with a checksum."""
    body = marshal.dumps(value)
    return fingerprint(body).encode() + body


def thaw(frozen: bytes) -> "Any":
    """What `freeze` was given, or None if the bytes are damaged."""
    body = frozen[16:]
    return marshal.loads(body) if frozen[:16] == fingerprint(body).encode() else None


def sqlite() -> "Any":
    """`sqlite3`, less the date adapters, for which it imports `datetime`."""
    try:
        import _sqlite3

        return _sqlite3
    except ImportError:
        import sqlite3

        return sqlite3


def leave() -> "NoReturn":
    """Exit 0 without tearing the interpreter down, which takes a tenth of a hook's time."""
    try:
        sys.stdout.flush()
        sys.stderr.flush()
    finally:
        os._exit(0)

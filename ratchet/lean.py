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

_BINARY = getattr(os, "O_BINARY", 0)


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


def hurry() -> None:
    """Tune this process to live for milliseconds."""
    import gc

    gc.disable()
    if sys.implementation.name == "cpython":
        sys.meta_path.insert(0, _OwnBytecode())


class _OwnBytecode:
    """Imports ratchet's modules straight from their `.pyc` files, in half the usual time.

    It spares the search along `sys.path` and a listing of each package's folder. Whatever is not
    compiled and fresh is left to the usual importer, which also compiles it.
    """

    def __init__(self) -> None:
        self._spec_type = type(__spec__)
        self._magic = sys.modules["_frozen_importlib_external"].MAGIC_NUMBER + bytes(4)
        self._suffix = f".{sys.implementation.cache_tag}.pyc"

    def find_spec(self, name: str, path: "Any", target: object = None) -> "Any":
        if not name.startswith("ratchet."):
            return None
        folder, leaf = path[0], name.rpartition(".")[2]
        is_package = not os.access(f"{folder}/{leaf}.py", os.F_OK)
        if is_package:
            folder, leaf = f"{folder}/{leaf}", "__init__"
        source = f"{folder}/{leaf}.py"
        cache = f"{sys.pycache_prefix}{folder}" if sys.pycache_prefix else f"{folder}/__pycache__"
        try:
            stat = os.stat(source)
            descriptor = os.open(f"{cache}/{leaf}{self._suffix}", os.O_RDONLY | _BINARY)
            data = os.read(descriptor, 1 << 16)
            os.close(descriptor)
            stamp = (int(stat.st_mtime) | stat.st_size << 32).to_bytes(8, "little")
            if data[:16] != self._magic + stamp:
                return None
            code = marshal.loads(data[16:])
        except (OSError, ValueError, EOFError, TypeError, OverflowError):
            return None
        spec = self._spec_type(name, self, origin=source, loader_state=code)  # type: ignore[arg-type]
        spec.submodule_search_locations = [folder] if is_package else None
        return spec

    def create_module(self, spec: object) -> None:
        return None

    def exec_module(self, module: "Any") -> None:
        module.__file__ = module.__spec__.origin
        exec(module.__spec__.loader_state, module.__dict__)


def leave() -> "NoReturn":
    """Exit 0 without tearing the interpreter down, which takes a tenth of a hook's time."""
    try:
        sys.stdout.flush()
        sys.stderr.flush()
    finally:
        os._exit(0)

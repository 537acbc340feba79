"""Every start-up trick of the hooks, each with the public module as its fallback.

A hook is a fresh process on every tool call, so imports are its whole cost: `json` alone (through
`re` and `enum`) takes longer than judging the call. These helpers go to CPython's C modules.
"""

import marshal
import sys

# Type checkers treat this name as true; importing the real one from `typing` doubles a hook's time.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn


# What `_sqlite3` imports. None of them uses `os`.
_WITHOUT_OS = ("functools", "collections", "keyword", "operator", "reprlib", "types")


class _DecoderSettings:
    """What `_json.make_scanner` reads from a `json.JSONDecoder`."""

    strict = True
    object_hook = object_pairs_hook = None
    parse_int = int
    parse_float = parse_constant = float


def loads(text: str) -> "Any":
    """Parse JSON as `json.loads` does, usually without importing `json`."""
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
    """Format JSON as `json.dumps` does, usually without importing `json`."""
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
    """Hash bytes to sixteen hex digits. It may differ between Pythons, so use it for caches."""
    try:
        import _imp

        return _imp.source_hash(0, data).hex()
    except (ImportError, AttributeError):
        import hashlib

        return hashlib.sha256(data).hexdigest()[:16]


def freeze(value: "Any") -> bytes:
    """Return plain data as bytes for a cache, with a checksum."""
    body = marshal.dumps(value)
    return fingerprint(body).encode() + body


def thaw(frozen: bytes) -> "Any":
    """Return what `freeze` was given, or None if the bytes are damaged."""
    body = frozen[16:]
    if frozen[:16] != fingerprint(body).encode():
        return None
    return marshal.loads(body)


def sqlite() -> "Any":
    """Return `sqlite3` without its date adapters, for which it would import `datetime`."""
    try:
        import _sqlite3

        return _sqlite3
    except ImportError:
        import sqlite3

        return sqlite3


def load_extension(name: str, path: str) -> "Any":
    """Load a C module from its file, without importing the package that it lies in."""
    import _imp

    spec = type(sys.__spec__)(name, None, origin=path)
    module = _imp.create_dynamic(spec)
    _imp.exec_dynamic(module)
    return module


def hurry() -> None:
    """Tune this process to live for milliseconds."""
    import gc

    gc.disable()
    bootstrap = sys.modules.get("_frozen_importlib")
    if hasattr(bootstrap, "_find_and_load") and "posix" in sys.modules:
        _FastImports(bootstrap).start()


class _FastImports:
    """Makes imports cheap for as long as a process needs only ratchet's modules and C ones.

    Ratchet's modules come straight from their `.pyc` files, with no search, spec or lock. `os` is a
    stand-in with the C functions and `os.path`: the real one spends a tenth of a Python start on
    the abstract classes behind `os.environ`. At the first import of a module that may use `os`, or
    the first use of a name that the stand-in lacks, all goes back to normal. So the standard
    library never meets the stand-in.
    """

    def __init__(self, bootstrap: "Any") -> None:
        self._bootstrap = bootstrap
        self._usual_import = bootstrap._find_and_load
        self._posix = sys.modules["posix"]
        self._magic = sys.modules["_frozen_importlib_external"].MAGIC_NUMBER + bytes(4)
        self._suffix = f".{sys.implementation.cache_tag}.pyc"
        self._os: Any = None

    def start(self) -> None:
        if "os" not in sys.modules:
            self._stand_in_for_os()
        self._bootstrap._find_and_load = self._import

    def stop(self) -> None:
        self._bootstrap._find_and_load = self._usual_import
        if self._os is None:
            return
        stand_in = self._os
        self._os = None
        del sys.modules["os"], stand_in.__getattr__
        import os

        vars(stand_in).update(vars(os))

    def _stand_in_for_os(self) -> None:
        encoding = sys.getfilesystemencoding()

        def fsdecode(name: str | bytes) -> str:
            if isinstance(name, str):
                return name
            return name.decode(encoding, "surrogateescape")

        def fsencode(name: str | bytes) -> bytes:
            if isinstance(name, bytes):
                return name
            return name.encode(encoding, "surrogateescape")

        def from_real_os(name: str) -> object:
            if name.startswith("__"):
                raise AttributeError(name)
            self.stop()
            return getattr(sys.modules["os"], name)

        variables = {fsdecode(name): fsdecode(text) for name, text in self._posix.environ.items()}
        read_only = type(vars(type))
        self._os = sys.modules["os"] = type(sys)("os")
        names = vars(self._os)
        names.update(vars(self._posix), __name__="os", __getattr__=from_real_os)
        names.update(name="posix", sep="/", pathsep=":", environ=read_only(variables))
        names.update(fsdecode=fsdecode, fsencode=fsencode)
        names.update(path=__import__("posixpath"))

    def _import(self, name: str, import_: object) -> object:
        if name.startswith("ratchet."):
            module = self._load_own(name)
            if module is not None:
                return module
        elif not (name.startswith("_") or name in sys.builtin_module_names or name in _WITHOUT_OS):
            self.stop()
        return self._usual_import(name, import_)

    def _load_own(self, name: str) -> object:
        """Load one of ratchet's modules. Returns None unless it is compiled and fresh."""
        parent_name, _, leaf = name.rpartition(".")
        if parent_name not in sys.modules:
            __import__(parent_name)
        if name in sys.modules:
            return sys.modules[name]
        parent = sys.modules[parent_name]
        folder = parent.__path__[0]
        module = type(sys)(name)
        code = self._bytecode(folder, leaf)
        if code is None:
            module.__path__ = [f"{folder}/{leaf}"]
            code = self._bytecode(module.__path__[0], "__init__")
        if code is None:
            return None
        module.__file__ = f"{folder}/{leaf}.py"
        if hasattr(module, "__path__"):
            module.__file__ = f"{folder}/{leaf}/__init__.py"
        sys.modules[name] = module
        try:
            exec(code, vars(module))
        except BaseException:
            del sys.modules[name]
            raise
        setattr(parent, leaf, module)
        return module

    def _bytecode(self, folder: str, leaf: str) -> "Any":
        posix = self._posix
        cache = f"{folder}/__pycache__"
        if sys.pycache_prefix:
            cache = f"{sys.pycache_prefix}{folder}"
        try:
            source = posix.stat(f"{folder}/{leaf}.py")
            descriptor = posix.open(f"{cache}/{leaf}{self._suffix}", posix.O_RDONLY)
            data = posix.read(descriptor, 1 << 16)
            posix.close(descriptor)
            stamp = (int(source.st_mtime) | source.st_size << 32).to_bytes(8, "little")
            if data[:16] != self._magic + stamp:
                return None
            return marshal.loads(memoryview(data)[16:])
        except (OSError, ValueError, EOFError, TypeError, OverflowError):
            return None


def leave() -> "NoReturn":
    """Exit 0 without tearing the interpreter down, which takes a tenth of a hook's time."""
    import os

    try:
        sys.stdout.flush()
        sys.stderr.flush()
    finally:
        os._exit(0)

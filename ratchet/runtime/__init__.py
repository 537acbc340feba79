"""Where the dependencies come from.

The launchers start Python with `-IS`, so no package can be imported until `activate` is called.
It looks in the environment that the launcher chose (`RATCHET_PYTHON`, or the checkout's `.venv`),
then in the runtime that `build` makes from the pinned requirements.
"""

import os
import sys

from ratchet import bundle, fast_startup, home

PACKAGES = (
    "alembic",
    "chardet",
    "click",
    "genai_prices",
    "httpx",
    "lizard_languages",
    "markdown_it",
    "msgspec",
    "platformdirs",
    "pygments",
    "regex",
    "rich",
    "sqlalchemy",
    "tomlkit",
    "yaml",
)
_REMEMBERED = 8


def activate() -> bool:
    """Make the dependencies importable, and return False if they are not installed yet."""
    if _importable():
        return True
    if sys.flags.no_site and _environment() and "site" not in sys.modules:
        import site

        site.main()
        if _importable():
            return True
    built = folder()
    if os.path.isdir(built) and built not in sys.path:
        sys.path.insert(0, built)
        mark_used(built)
    return _importable()


def mark_used(built: str) -> None:
    """Touch a runtime's folder, so that pruning keeps one that an installed copy still uses."""
    try:
        os.utime(built)
    except OSError:
        pass  # A sandbox keeps the folder read-only.


def requirements(pins: str = "runtime") -> str:
    return bundle.path("requirements", f"{pins}.txt")


def folder(pins: str = "runtime") -> str:
    """Return the folder of the runtime or an extra for this interpreter, built or not."""
    import _imp

    with open(requirements(pins), "rb") as file:
        identity = file.read() + _imp.extension_suffixes()[0].encode()
    return home.path(
        "runtime", f"{sys.implementation.cache_tag}-{fast_startup.fingerprint(identity)}"
    )


def remember_interpreter() -> None:
    """Record this interpreter if the launcher had to search for it, to spare the next search."""
    if "ratchet-new" not in sys._xoptions:
        return
    sys.dont_write_bytecode = False
    key = os.fsencode(_environment()) + b"|"
    lines = home.read("runtime", "interpreters").splitlines()
    others = [line for line in lines if b"|" in line and not line.startswith(key)]
    kept = [key + os.fsencode(sys.executable), *others[: _REMEMBERED - 1]]
    try:
        home.write("runtime", "interpreters", data=b"\n".join(kept) + b"\n")
    except OSError:
        pass  # The launcher will search again.


def _environment() -> str:
    return str(sys._xoptions.get("ratchet-environment", ""))


def _importable() -> bool:
    folders = sys.path[::-1]
    return all(any(os.path.isdir(os.path.join(at, name)) for at in folders) for name in PACKAGES)

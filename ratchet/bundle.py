"""Where the plugin files, the pins and the migrations are, in a checkout or in a wheel."""

import os

_PACKAGE = os.path.dirname(os.path.abspath(__file__))


def installed() -> str:
    """Return the folder that holds this copy of ratchet and nothing else."""
    if is_wheel():
        return _PACKAGE
    return os.path.dirname(_PACKAGE)


def is_wheel() -> bool:
    return os.path.isdir(os.path.join(_PACKAGE, "bundled"))


def path(*parts: str) -> str:
    """Return a bundled file's path, named as in the source tree: `path("hooks", "hooks.json")`."""
    if is_wheel():
        return os.path.join(_PACKAGE, "bundled", *parts)
    return os.path.join(os.path.dirname(_PACKAGE), *parts)

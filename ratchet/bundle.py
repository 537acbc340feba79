"""Where the plugin files, the pins and the migrations are, in a checkout or in a wheel."""

import os

_PACKAGE = os.path.dirname(os.path.abspath(__file__))


def installed() -> str:
    """Return the folder that holds this copy of ratchet and nothing else."""
    return _PACKAGE if is_wheel() else os.path.dirname(_PACKAGE)


def is_wheel() -> bool:
    return os.path.isdir(os.path.join(_PACKAGE, "bundled"))


def path(*parts: str) -> str:
    """A bundled file, named as in the source tree: `path("hooks", "hooks.json")`."""
    root = os.path.join(_PACKAGE, "bundled") if is_wheel() else os.path.dirname(_PACKAGE)
    return os.path.join(root, *parts)

"""The GitHub workflows. Each checks main out, installs ratchet and runs one verb."""

import re
import textwrap
from collections.abc import Sequence

from ratchet.delivery.install import template
from ratchet.errors import RatchetError

PROFILE_OF = {
    "plan-sync": "core",
    "pr-gates": "core",
    "unblock-dependents": "core",
    "sweep-stale-claims": "core",
    "review-verdict": "core",
    "auto-merge": "core",
    "release": "release",
    "ratchet-run": "unattended-ci",
}
PATHS = {f".github/workflows/{name}.yml": name for name in PROFILE_OF}

# No quote, space or brace can end a YAML string or begin an expression, and no password fits.
_SOURCE = re.compile(
    r"((git\+https://|git\+ssh://(git@)?|https://)[\w.-]+(:\d+)?/|\./)[\w./@+=#%~-]*", re.A
)


def is_source(source: str) -> bool:
    """Return whether pip would read this as an address or a path, and not as a package's name."""
    return bool(_SOURCE.fullmatch(source))


def wanted(profiles: Sequence[str], main: str, source: str | None) -> dict[str, str]:
    if not re.fullmatch(r"\w[\w./-]*", main):
        raise RatchetError(
            f"A workflow cannot name the branch {main!r}. Set [repo] default_branch in "
            "ratchet.toml to a name of letters, digits and . _ - /"
        )
    fallback = f" || '{source}'" if source else ""
    step = template.filled("workflows/install-step.yml", fallback=fallback)
    values = {"main": main, "install": textwrap.indent(step, " " * 6).rstrip("\n")}
    return {
        path: template.filled(f"workflows/{name}.yml", **values)
        for path, name in PATHS.items()
        if PROFILE_OF[name] in profiles
    }

"""What an install reads from `ratchet.toml`, and the one line that `--github` sets there."""

import re
import tomllib
from typing import Any

from ratchet import config
from ratchet.delivery.install.places import Obstructed, OnDisk
from ratchet.errors import RatchetError
from ratchet.files import text
from ratchet.vcs.checkout import CONFIG_NAME, Checkout

_LINE = 'backend = "github"'


def of(repo: Checkout) -> config.Config:
    """Defaults in place of what could not be read would be written into the repo."""
    loaded = config.load(repo.main)
    loaded.require("repo.default_branch", "repo.worktrees_dir")
    return loaded


def with_github_backend(repo: Checkout) -> bytes | None:
    """The config with that backend, and all else as it was. None if there is nothing to change."""
    by_hand = RatchetError(f"Set {_LINE} under [delivery] in {CONFIG_NAME}, and run this again.")
    try:
        data = OnDisk(repo.root).read(CONFIG_NAME)
        if data is None:
            return None
        before = _parsed(data)
        wanted = before | {"delivery": {**before.get("delivery", {}), "backend": "github"}}
        if wanted == before:
            return None
        encoding = text.encoding_of(data)
        for source in _rewordings(data.decode(encoding)):
            # Lines are a rough way to edit TOML, so the parser confirms the result.
            if _parsed(source.encode(encoding)) == wanted:
                return source.encode(encoding)
    except (Obstructed, ValueError, TypeError):
        if of(repo).delivery.backend == "github":
            return None
    raise by_hand


def _rewordings(source: str) -> list[str]:
    end = "\r\n" if "\r\n" in source else "\n"
    return [
        re.sub(r"""(backend\s*=\s*)(["'])local\2""", r'\1"github"', source),
        re.sub(r"(?m)^\ufeff?[ \t]*\[delivery\][^\r\n]*", rf"\g<0>{end}{_LINE}", source),
        f"{source}{end}[delivery]{end}{_LINE}{end}",
    ]


def _parsed(data: bytes) -> dict[str, Any]:
    return tomllib.loads(text.decode(data))

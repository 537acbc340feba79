"""The personas' way to a running API: GET requests under one address, and nothing else."""

import shlex
from pathlib import Path
from urllib.parse import urlsplit

from ratchet.errors import UsageError

# An agent that may run curl itself may also send data, call other hosts and write files.
COMMAND = "./.ratchet-get"


def base_address(url: str) -> str:
    try:
        parts = urlsplit(url)
        is_sound = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_sound = False
    if not is_sound or not url.isprintable() or set(url) & set(" ?#"):
        raise UsageError("--url is not a base address. Write it as http://localhost:3000/api.")
    if "@" in parts.netloc:
        raise UsageError("--url holds a login, which the model would be sent. Leave that out.")
    return url.rstrip("/")


def install(folder: str, base: str) -> None:
    script = Path(folder, COMMAND)
    script.unlink(missing_ok=True)
    address = shlex.quote(f"{base}/") + '"${1#/}"'
    script.write_text(
        f"#!/bin/sh\nexec curl -q -sS --include --globoff --max-time 20 --url {address}\n",
        encoding="utf-8",
        newline="\n",
    )
    script.chmod(0o700)

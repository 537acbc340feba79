"""The plugin's skills as folders that stand alone, each a map from file name to content."""

import re
from pathlib import Path

from ratchet import bundle
from ratchet.files import text

# Without the plugin's `ratchet:` before them, these names would mean something else.
_PREFIXED = ("plan", "sync", "next", "metrics", "memory", "herd", "update", "uninstall")
# These commands serve several jobs. The last section of each is delivery's, and needs no plugin.
_SECTIONS = {
    "init": "Set this repo up to deliver plans through a queue.",
    "map": "Write memory/ARCHITECTURE.md, the coarse map that agents read at each claim.",
}
DELIVERY = (*_PREFIXED, "status", *_SECTIONS)
_REFERENCE = re.compile(rf"/?ratchet:({'|'.join(DELIVERY)})\b")


def outside_plugin() -> dict[str, dict[str, bytes]]:
    """Return every skill's files, by the name of its folder."""
    names = sorted(path.parent.name for path in Path(bundle.path("skills")).glob("*/SKILL.md"))
    plain = {name: _files(name) for name in names if name not in _PREFIXED}
    return plain | {f"ratchet-{name}": _prefixed(name) for name in _PREFIXED}


def for_delivery() -> dict[str, dict[str, bytes]]:
    return {f"ratchet-{name}": _prefixed(name) for name in DELIVERY}


def _prefixed(name: str) -> dict[str, bytes]:
    files = _from_command(name) if name in _SECTIONS else _files(name)
    page = text.decode(files["SKILL.md"]).replace(f"name: {name}\n", f"name: ratchet-{name}\n", 1)
    return files | {"SKILL.md": _REFERENCE.sub(r"ratchet-\1", page).encode()}


def _from_command(name: str) -> dict[str, bytes]:
    command = text.decode(Path(bundle.path("commands", f"{name}.md")).read_bytes())
    section = command.rpartition("\n## ")[2]
    head = f"name: {name}\ndescription: {_SECTIONS[name]}\ndisable-model-invocation: true"
    page = f"---\n{head}\n---\n\n# {section}"
    return {"SKILL.md": page.encode(), "agents/openai.yaml": _files("plan")["agents/openai.yaml"]}


def _files(name: str) -> dict[str, bytes]:
    folder = Path(bundle.path("skills", name))
    found = sorted(path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in found}

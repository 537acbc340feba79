"""What evidence is about: a file in the repo, or an artifact that has none."""

import os

from ratchet.board.caller import Caller
from ratchet.errors import RatchetError
from ratchet.evidence.ledger import Ledger, Record


class EvidenceTarget:
    """A target. `name` is a path from the root, or the id of an artifact that has no file."""

    __slots__ = ("artifact", "hash", "name")

    def __init__(self, name: str, artifact: Record | None, digest: str | None) -> None:
        self.name = name
        self.artifact = artifact
        self.hash = digest

    def binding(self) -> Record:
        """Return the fields that tie a run or a verdict to this content."""
        artifact = self.artifact or {}
        return {"artifactId": artifact.get("id"), "rev": artifact.get("rev"), "hash": self.hash}

    def require_content(self) -> None:
        if self.hash is None:
            raise RatchetError(f"There is no file {self.name} in this checkout. Check the path.")

    def is_code_file(self) -> bool:
        has_file = not self.artifact or bool(self.artifact["path"])
        return has_file and self.mode() == "code"

    def mode(self, declared: str = "auto") -> str:
        """Return the declared mode, or else the file's own. Code can have no other mode."""
        if self.artifact and not self.artifact["path"]:
            natural = "code" if self.artifact["kind"] == "code" else "docs"
        else:
            natural = mode_of(self.name)
        if natural == "code" and declared not in ("auto", "code"):
            raise RatchetError(f"{self.name} is code, so its mode cannot be {declared}. Use code.")
        return natural if declared == "auto" else declared


def mode_of(path: str) -> str:
    from ratchet.project import kinds  # It loads `re`, which the hooks do without.

    modes = {
        "prompt": ("/skill.md", ".prompt", ".prompt.md"),
        "docs": (*kinds.PAGE_SUFFIXES, ".txt"),
        "workflow": (".json", ".yaml", ".yml"),
    }
    name = f"/{path}".lower()
    for mode, endings in modes.items():
        if name.endswith(endings):
            return mode
    return "code"


def inside(caller: Caller, path: str, *, start: str | None = None) -> str:
    """Return a file's path from the checkout's root. It is looked for from `start` first."""
    root = caller.checkout.root
    whole = os.path.join(start or root, path)
    if not os.path.lexists(whole):
        whole = os.path.join(root, path)
    real = os.path.realpath(whole)
    if not real.startswith(root + os.sep) or os.path.isdir(real):
        raise RatchetError(f"{path} is not a file in this checkout. Name one under {root}.")
    return os.path.relpath(real, root).replace(os.sep, "/")


def file_hash(root: str, path: str) -> str | None:
    """Return a file's SHA-256, or None if it is missing or is a link out of the checkout."""
    import hashlib

    real = os.path.realpath(os.path.join(root, path))
    if not (real.startswith(root + os.sep) and os.path.isfile(real)):
        return None
    with open(real, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def fingerprint(caller: Caller, artifact: Record) -> str | None:
    """Return the hash of an artifact as it is now."""
    if artifact["path"]:
        return file_hash(caller.checkout.root, artifact["path"])
    import hashlib

    described = "\0".join([artifact["kind"], artifact["title"], *artifact["holes"]])
    return hashlib.sha256(described.encode()).hexdigest()


def of_artifact(caller: Caller, artifact: Record) -> EvidenceTarget:
    return EvidenceTarget(
        artifact["path"] or artifact["id"], artifact, fingerprint(caller, artifact)
    )


def resolve(
    ledger: Ledger, name: str, artifact_id: str | None, start: str | None = None
) -> EvidenceTarget:
    """Find the target that a path or an artifact's id names.

    A path is paired with the newest artifact for that file that is neither closed nor withdrawn.
    """
    caller = ledger.caller
    named = None
    if artifact_id:
        named = ledger.require("artifacts", artifact_id)
    artifact = None
    if not os.path.isfile(os.path.join(start or caller.checkout.root, name)):
        artifact = named or ledger.get("artifacts", name)
    names_a_file = bool(os.path.splitext(name)[1])
    if artifact and (name == artifact["id"] or not (artifact["path"] or names_a_file)):
        return of_artifact(caller, artifact)
    path = inside(caller, name, start=start)
    if named and named["path"] != path:
        raise RatchetError(
            f"{named['id']} is {named['path'] or 'no file'}, not {path}. Name that as the target."
        )
    holders = [a for a in ledger.live_artifacts() if a["path"] == path and a["status"] != "closed"]
    if holders and not named:
        named = holders[-1]
    return EvidenceTarget(path, named, file_hash(caller.checkout.root, path))

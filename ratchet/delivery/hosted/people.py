"""Whose word counts."""

from collections.abc import Iterable

from ratchet.github.client import Client, Json

WORKFLOW_BOT = "github-actions[bot]"


def login_of(written: Json) -> str:
    """Who wrote a comment, a review or a pull request. Empty for a deleted account."""
    return str((written["user"] or {}).get("login", ""))


def writers(client: Client, logins: Iterable[str]) -> set[str]:
    """Those who have write access now. GitHub reports the `maintain` role as `write`."""
    return {
        login
        for login in set(logins) - {""}
        if (client.find(f"/collaborators/{login}/permission") or {}).get("permission")
        in ("admin", "write")
    }

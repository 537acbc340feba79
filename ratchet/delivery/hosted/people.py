"""Which of GitHub's accounts are trusted to review a change or leave a record."""

from collections.abc import Iterable

from ratchet.github.client import Client, Json

WORKFLOW_BOT = "github-actions[bot]"
_APP_SUFFIX = "[bot]"


def login_of(written: Json) -> str:
    """Return who wrote a comment, a review or a pull request. It is empty for a deleted account."""
    return str((written["user"] or {}).get("login", ""))


def writers(client: Client, logins: Iterable[str]) -> set[str]:
    """Return the people who have write access now. GitHub reports `maintain` as `write`."""
    return {
        login
        for login in set(logins)
        if login and not login.endswith(_APP_SUFFIX) and _can_write(client, login)
    }


def named_apps(names: Iterable[str], logins: Iterable[str]) -> set[str]:
    """Return the logins of the named apps. An app's permission is always `none`."""
    wanted = {name.lower().removesuffix(_APP_SUFFIX) + _APP_SUFFIX for name in names}
    return {login for login in logins if login.lower() in wanted}


def _can_write(client: Client, login: str) -> bool:
    found = client.find(f"/collaborators/{login}/permission") or {}
    return found.get("permission") in ("admin", "write")

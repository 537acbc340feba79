"""Making a GitHub repo ready for the queue: its labels, and a look at its tokens and settings."""

from ratchet.delivery.hosted.preflight import SETTING
from ratchet.delivery.model import HIGH_RISK
from ratchet.files.text import count
from ratchet.github.client import Client, Refused, connect
from ratchet.github.credentials import NoToken

_SECRET = "FACTORY_PAT"
LABELS = {
    "state:draft": ("d4d4d8", "Not ready to be built"),
    "state:blocked": ("b60205", "Waits for another issue, or for a person"),
    "state:ready": ("0e8a16", "An agent may claim it"),
    "state:in-progress": ("fbca04", "An agent holds it"),
    "state:in-review": ("1d76db", "Its pull request waits for a review"),
    "state:changes-requested": ("d93f0b", "A review asked for rework"),
    "priority:high": ("5319e7", "Picked first"),
    "priority:medium": ("9f7aea", "Picked after high"),
    "priority:low": ("d4c5f9", "Picked last"),
    HIGH_RISK: ("b60205", "Merges only with a person's approval"),
}


def prepare(repo_main: str, *, dry_run: bool) -> list[str]:
    """Create the missing labels. Returns lines for people."""
    try:
        client = connect(repo_main)
    except NoToken as missing:
        return [f"token: missing. {missing}", "labels: not created. Run this again with a token."]
    repo = client.get("")["full_name"]
    lacking = [name for name in LABELS if client.find(f"/labels/{name}") is None]
    if not dry_run:
        for name in lacking:
            _create(client, name)
    if not lacking:
        labels = f"{repo} has them all"
    elif dry_run:
        labels = f"would create {count(len(lacking), 'label')} in {repo}"
    else:
        labels = f"created {count(len(lacking), 'label')} in {repo}"
    return [
        f"token: found, from {client.credentials.source}",
        f"labels: {labels}",
        f"secret {_SECRET}: {_secret(client)}",
        f"pull requests by Actions: {_pulls_by_actions(client)}",
    ]


def _create(client: Client, name: str) -> None:
    colour, description = LABELS[name]
    asked = {"name": name, "color": colour, "description": description}
    client.write_once("POST", "/labels", asked, look=lambda: client.find(f"/labels/{name}"))


def _secret(client: Client) -> str:
    try:
        if client.find(f"/actions/secrets/{_SECRET}"):
            return "present"
    except Refused:
        return "unknown, because this token may not list secrets. Look in the repo's settings."
    return (
        "missing, so what one workflow does will not start the next. "
        f"Add it with `gh secret set {_SECRET}`."
    )


def _pulls_by_actions(client: Client) -> str:
    advice = f"Without {_SECRET}, `ratchet-run` needs {SETTING}."
    try:
        settings = client.get("/actions/permissions/workflow")
    except Refused:
        return f"unknown, because only an admin may read that. {advice}"
    if settings["can_approve_pull_request_reviews"]:
        return "allowed"
    return f"not allowed. {advice}"

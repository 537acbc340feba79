"""Which permission GitHub asks of each call, for the tokens that have a list of permissions."""

import re
from typing import NamedTuple

from tests.support.github.hub import Refusal

# The first that matches decides. A call that matches none is open to any token of the repo.
_SCOPES = {
    r"/check-runs$": ["checks"],
    r"/status$": ["statuses"],
    r"/actions/permissions": ["administration"],
    r"/actions/secrets": ["secrets"],
    r"/actions/": ["actions"],
    r"/update-branch$": ["contents", "pull-requests"],
    r"/merge(-async)?$": ["contents"],
    r"/rules/": [],
    r"/(git|commits|compare|branches|releases|tags)\b": ["contents"],
    r"/pulls\b": ["pull-requests"],
    r"/(issues|labels)\b": ["issues"],
}


class Grant(NamedTuple):
    permissions: dict
    holder: str
    """`integration` or `personal access token`, as a refusal names it."""


# GitHub offers a fine-grained token no permission for checks.
FINE_GRAINED = Grant(
    dict.fromkeys(("actions", "contents", "issues", "pull-requests", "statuses"), "write"),
    "personal access token",
)


def require(hub, grant, method, path):
    scopes = next((found for pattern, found in _SCOPES.items() if re.search(pattern, path)), [])
    number = re.search(r"/issues/(\d+)", path)
    if number and int(number[1]) in hub.pulls:
        scopes = ["pull-requests"]
    enough = ("read", "write") if method == "GET" else ("write",)
    if any(grant.permissions.get(scope) not in enough for scope in scopes):
        raise Refusal(403, f"Resource not accessible by {grant.holder}")

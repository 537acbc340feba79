"""A branch's pull requests."""

from time import sleep

from ratchet.github.client import Client, Json

_LONGEST_TITLE = 256
_LONGEST_BODY = 65_536
_MERGE_STATE_PAUSES = (0.25, 1, 2)


def of_branch(client: Client, branch: str, base: str, state: str) -> list[Json]:
    """Return the pull requests from this repo's own branch to `base`, newest first."""
    owner = client.credentials.repo.partition("/")[0]
    listed = client.each("/pulls", head=f"{owner}:{branch}", base=base, state=state)
    # The owner may also own a fork, with a branch of the same name.
    return [pull for pull in listed if not is_from_fork(pull)]


def with_merge_state(client: Client, number: int) -> Json:
    """Return a pull request, after a short wait if its `mergeable_state` is `unknown`.

    GitHub forgets the state at each push to the base, and works it out only once it is asked.
    """
    pull: Json = client.get(f"/pulls/{number}")
    for pause in _MERGE_STATE_PAUSES:
        if pull["mergeable_state"] != "unknown" or pull["state"] != "open":
            break
        sleep(pause)
        pull = client.get(f"/pulls/{number}")
    return pull


def is_from_fork(pull: Json) -> bool:
    """Return whether a pull request comes from a fork. A deleted fork leaves no head repo."""
    return bool((pull["head"]["repo"] or {}).get("id") != pull["base"]["repo"]["id"])


def offer(
    client: Client, branch: str, base: str, title: str, body: str, *, draft: bool = False
) -> Json:
    """Open a pushed branch's pull request, or give the one that is open this body."""

    def opened() -> Json | None:
        return next(iter(of_branch(client, branch, base, "open")), None)

    body = fitted(body)
    pull = opened()
    if pull is None:
        asked = {"head": branch, "base": base, "title": title[:_LONGEST_TITLE], "body": body}
        pull = client.write_once("POST", "/pulls", asked | {"draft": draft}, look=opened)
    elif pull["body"] != body:
        pull = client.write("PATCH", f"/pulls/{pull['number']}", {"body": body})
    return dict(pull)


def fitted(body: str) -> str:
    """Return a description, cut to the length that GitHub takes."""
    if len(body) <= _LONGEST_BODY:
        return body
    return body[: _LONGEST_BODY - 1] + "…"

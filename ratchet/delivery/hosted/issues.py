"""Items as issues. Labels give the state and the priority, and comments hold the records."""

import secrets
from collections.abc import Collection, Iterable
from itertools import takewhile

from ratchet import clock
from ratchet.delivery.backend import NoSuchItem
from ratchet.delivery.hosted import markers, people
from ratchet.delivery.model import (
    OPEN_STATES,
    PRIORITIES,
    UNSTARTED,
    Item,
    ItemText,
    Record,
    State,
    blockers_in,
    stored_record,
)
from ratchet.errors import RatchetError
from ratchet.files.text import one_line
from ratchet.github.client import Client, Json
from ratchet.store import kinds

PARKED = "ratchet:parked"
_STATES = {f"state:{state}": state for state in OPEN_STATES}
_PRIORITIES = {f"priority:{priority}": priority for priority in PRIORITIES}
_LONGEST_TEXT = 4000
_RECENT_NUMBERS = 20
# Discussions and deleted issues use up numbers too, so the first that is missing is not the end.
_NUMBERS_AHEAD = 5


def labels_on(issue: Json) -> list[str]:
    """Return the names of an issue's labels, which GitHub gives as names or as objects."""
    names = []
    for label in issue["labels"]:
        if isinstance(label, str):
            names.append(label)
        else:
            names.append(label["name"])
    return names


def text_of(written: Json) -> str:
    """Return a body with Unix line ends. One that was saved in a browser has Windows ones."""
    return str(written.get("body") or "").replace("\r\n", "\n")


class Issues:
    client: Client

    def items(self, *, closed: bool = False) -> list[Item]:
        if not closed:
            return _items(self._listed_issues("open"))
        issues = self._listed_issues("all")
        return _items(issues | self._unlisted(issues.keys()))

    def outlines(self) -> list[Item]:
        return self.items()

    def items_of_plans(self, slugs: Collection[str]) -> list[Item]:
        return [item for item in _items(self._listed_issues("all")) if item.slug in slugs]

    def item(self, number: int) -> Item:
        return _item(self._issue(number))

    def create(self, wording: ItemText) -> Item:
        newest_first = {"state": "all", "sort": "created", "direction": "desc"}
        before = [each["number"] for each in self.client.get("/issues", per_page=1, **newest_first)]

        def made() -> Json | None:
            listed = self.client.each("/issues", None, **newest_first)
            newest = max(before, default=0)
            recent = takewhile(lambda each: each["number"] > newest, listed)
            issues = {issue["number"]: issue for issue in recent}
            issues |= self._unlisted(issues.keys(), after=newest)
            for issue in issues.values():
                # An outsider can copy the words, but cannot set a label.
                if _item(issue).state and text_of(issue).strip() == wording.body.strip():
                    return issue
            return None

        asked = _fields(wording, ["state:draft"])
        item = _item(self.client.write_once("POST", "/issues", asked, look=made))
        if item.state is None:
            raise RatchetError(
                f"GitHub made {item.ref} but dropped its labels. "
                "Close it, and use the token of someone with write access."
            )
        return item

    def rewrite(self, item: Item, wording: ItemText) -> Item:
        issue = self._issue(item.number)
        if _item(issue).state not in UNSTARTED:
            return _item(issue)
        asked = _fields(wording, _state_labels(issue))
        return _item(self.client.write("PATCH", f"/issues/{item.number}", asked))

    def set_state(self, item: Item, state: State, why: str = "") -> bool:
        issue = self._issue(item.number)
        path = f"/issues/{item.number}"
        if _item(issue).state != item.state:
            return False
        labels = [label for label in labels_on(issue) if not _gives_state(label)]
        if state != "closed":
            labels.append(f"state:{state}")
        if state == "blocked" and (item.parked or item.state not in (*UNSTARTED, None)):
            labels.append(PARKED)
        # Unassign first, because a ready item may get its next holder at any moment.
        if state == "ready" and issue.get("assignees"):
            logins = [user["login"] for user in issue["assignees"]]
            self.client.write("DELETE", f"{path}/assignees", {"assignees": logins})
        if state == "closed" and item.state != "closed":
            self.client.write("PATCH", path, {"state": "closed"})
        elif state != "closed" and item.state == "closed":
            self.client.write("PATCH", path, {"state": "open"})

        def moved() -> list[Json] | None:
            """Return the labels if the state has changed, since a repeat could undo later work."""
            now = self._issue(item.number)
            if _state_labels(now) == _state_labels(issue):
                return None
            return list(now["labels"])

        if set(labels) != set(labels_on(issue)):
            self.client.write_once("PUT", f"{path}/labels", {"labels": labels}, look=moved)
        return True

    def strip_closed(self) -> None:
        """Take the state label off closed issues. GitHub leaves it when a person closes one."""
        for label in _STATES:
            for issue in list(self.client.each("/issues", state="closed", labels=label)):
                if "pull_request" not in issue:
                    self.set_state(_item(issue), "closed")

    @kinds.delivery_writer
    def record(self, number: int, kind: str, text: str, **data: object) -> None:
        path = f"/issues/{number}/comments"
        # Two heartbeats read the same, so each comment is signed in order to be found again.
        signature = f"<!-- ratchet:{secrets.token_hex(8)} -->"
        for key, value in data.items():
            if isinstance(value, str):
                data[key] = value[:_LONGEST_TEXT]
        body = f"{markers.write(kind, text[:_LONGEST_TEXT], data)}\n\n{signature}"

        def posted() -> Json | None:
            return next((c for c in self.client.each(path) if signature in text_of(c)), None)

        self.client.write_once("POST", path, {"body": body}, look=posted)

    def history(self, number: int) -> list[tuple[float, State]]:
        entered: list[tuple[float, State]] = []
        for event in self.client.each(f"/issues/{number}/timeline"):
            kind = event.get("event")
            if kind == "labeled":
                state = _STATES.get(event["label"]["name"].lower())
                if state:
                    entered.append((clock.parse(event["created_at"]), state))
            elif kind == "closed" and event.get("state_reason") in (None, "completed"):
                entered.append((clock.parse(event["created_at"]), "closed"))
            elif kind == "reopened":
                entered = [entry for entry in entered if entry[1] != "closed"]
        return entered

    def _listed_issues(self, state: str) -> dict[int, Json]:
        listed = self.client.each("/issues", state=state, sort="created", direction="desc")
        # An issue that is opened while the pages are read pushes another onto two of them.
        return {issue["number"]: issue for issue in listed}

    def _unlisted(self, listed: Collection[int], after: int = 0) -> dict[int, Json]:
        """Return the new issues that the list lacks. It lags, but a read by number does not."""
        newest = max(listed, default=after)
        number = max(newest - _RECENT_NUMBERS, after)
        found = {}
        while number < newest + _NUMBERS_AHEAD:
            number += 1
            if number in listed:
                continue
            issue = self.client.find(f"/issues/{number}")
            if issue and issue["number"] == number:
                found[number] = issue
                newest = max(newest, number)
        return found

    def _marked(self, number: int) -> list[Record]:
        return [record for _, record in self._signed(number)]

    def _signed(self, number: int) -> list[tuple[str, Record]]:
        """Return the author and the record of each marked comment whose author is trusted."""
        marked = []
        for comment in self.client.each(f"/issues/{number}/comments"):
            found = markers.read(text_of(comment))
            if found:
                kind, data = found
                record = stored_record(kind, clock.parse(comment["created_at"]), data)
                marked.append((people.login_of(comment), record))
        authors = {author for author, _ in marked} - {people.WORKFLOW_BOT}
        trusted = people.writers(self.client, authors) | {people.WORKFLOW_BOT}
        return [(author, record) for author, record in marked if author in trusted]

    def _issue(self, number: int) -> Json:
        issue: Json | None = self.client.find(f"/issues/{number}")
        repo = self.client.credentials.repo
        if issue is None:
            # A repo that the token cannot see gives the same 404, and deserves its own message.
            self.client.get("")
        # A transferred issue redirects to its new home.
        if issue is None or issue["number"] != number:
            raise NoSuchItem(f"There is no issue #{number} in {repo}. See `ratchet status`.")
        if "pull_request" in issue:
            title = one_line(issue["title"], 60)
            raise NoSuchItem(f"#{number} is the pull request {title!r}. Give its issue's number.")
        return issue


def _gives_state(label: str) -> bool:
    return label.lower() in (*_STATES, PARKED)


def _state_labels(issue: Json) -> list[str]:
    return sorted(filter(_gives_state, labels_on(issue)))


def _plain(labels: Iterable[str]) -> list[str]:
    return sorted(
        {label for label in labels if not _gives_state(label) and label.lower() not in _PRIORITIES}
    )


def _fields(wording: ItemText, state_labels: Iterable[str]) -> Json:
    labels = [*state_labels, f"priority:{wording.priority}", *_plain(wording.labels)]
    return {"title": wording.title, "body": wording.body, "labels": labels}


def _items(issues: dict[int, Json]) -> list[Item]:
    return [_item(issue) for _, issue in sorted(issues.items()) if "pull_request" not in issue]


def _item(issue: Json) -> Item:
    labels = labels_on(issue)
    body = text_of(issue)
    lower = {label.lower() for label in labels}
    states = [state for label, state in _STATES.items() if label in lower]
    state: State | None = None
    if issue["state"] == "closed":
        state = "closed"
    elif len(states) == 1:
        state = states[0]
    return Item(
        number=issue["number"],
        ref=f"#{issue['number']}",
        title=issue["title"],
        body=body,
        priority=next((each for label, each in _PRIORITIES.items() if label in lower), "medium"),
        labels=tuple(_plain(labels)),
        state=state,
        blocked_by=blockers_in(body),
        parked=state == "blocked" and PARKED in lower,
        unvouched=not lower & {*_STATES, *_PRIORITIES},  # An outsider cannot set a label.
    )

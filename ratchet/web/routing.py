"""The building blocks of a page: the `page` and `action` decorators, and the `Visit` they pass."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlencode

import jinja2
from starlette.datastructures import QueryParams
from starlette.requests import Request

from ratchet.board import repos
from ratchet.board.caller import Caller, of_owner
from ratchet.errors import RatchetError
from ratchet.store.connection import StoreError
from ratchet.vcs import checkout
from ratchet.views import inbox
from ratchet.web import changes

TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
TEMPLATES.filters["age"] = lambda at: f"{inbox.age(at)} ago"
TEMPLATES.filters["basename"] = os.path.basename


class Done(NamedTuple):
    """An action's result: what to tell the person, and the page to go to, if another."""

    message: str
    go: str | None = None


class Visit:
    """One request from the owner's browser."""

    def __init__(self, request: Request, body: bytes = b"") -> None:
        self.path = request.url.path
        self.params: dict[str, str] = request.path_params
        self.query = request.query_params
        self.started_in: str | None = request.app.state.started_in
        self._form = QueryParams(body)

    def field(self, name: str, default: str = "") -> str:
        """Return what a form sent under a name."""
        return next(reversed(self.fields(name)), default)

    def fields(self, name: str) -> list[str]:
        return [value.replace("\r\n", "\n") for value in self._form.getlist(name)]

    @cached_property
    def repos(self) -> list[str]:
        """Return the repos that the page may show, with the one that it was started in first."""
        try:
            known = [each.path for each in repos.listing() if each.present]
        except StoreError:
            known = []  # The page that says what is wrong with the database has a sidebar too.
        if self.started_in:
            known.insert(0, self.started_in)
        return list(dict.fromkeys(known))

    @property
    def root(self) -> Path:
        """Return the main checkout of the chosen repo."""
        if not self.repos:
            raise RatchetError("No repo uses ratchet yet. Go to one, and run `ratchet init`.")
        chosen = self.query.get("repo") or self.repos[0]
        if chosen not in self.repos:
            raise RatchetError(f"No board is known at {chosen}. See `ratchet repo list`.")
        return Path(chosen)

    @contextmanager
    def caller(self, repo: str | None = None) -> Iterator[Caller]:
        """Yield the owner, by default in the chosen repo. The request's secret is the authority."""
        repo = repo or str(self.root)
        found = checkout.find(repo)
        if found is None:
            raise RatchetError(f"{repo} is not a git repo now. See `ratchet repo list`.")
        yield of_owner(found)

    def url(self, path: str, /, **query: object) -> str:
        """Return an address within the chosen repo. Empty values are left out."""
        query = {"repo": self.query.get("repo")} | query
        if query["repo"] == self.started_in:
            del query["repo"]
        kept = {name: value for name, value in query.items() if value not in (None, "", [])}
        if not kept:
            return path
        return f"{path}?{urlencode(kept, doseq=True)}"

    def render(self, template: str, /, **values: object) -> str:
        shared = {"visit": self, "url": self.url, "inbox_count": changes.inbox_count}
        return TEMPLATES.get_template(template).render(shared | values)


Show = Callable[[Visit], str]
Act = Callable[[Visit], Done]


class PageRoute(NamedTuple):
    path: str
    show: Show
    refresh: float


PAGES: list[PageRoute] = []
ACTIONS: dict[str, Act] = {}


def page(path: str, *, refresh: float = 30) -> Callable[[Show], Show]:
    """Register a function that returns HTML and changes nothing.

    The browser asks again when the log changes, and every `refresh` seconds for what does not
    come from the log.
    """

    def register(show: Show) -> Show:
        PAGES.append(PageRoute(path, show, refresh))
        return show

    return register


def action(path: str) -> Callable[[Act], Act]:
    """Register a function that a form posts to. A `RatchetError` is shown beside that form."""

    def register(act: Act) -> Act:
        ACTIONS[path] = act
        return act

    return register

"""Which GitHub, which repo and which token. No message here shows a token or a whole address."""

import os
import re
import shutil
from dataclasses import dataclass, field, replace
from urllib.parse import urlsplit

from ratchet import process
from ratchet.errors import RatchetError
from ratchet.files import text
from ratchet.vcs import git

PUBLIC_API = "https://api.github.com"
CHECKS_TOKEN = "RATCHET_CHECKS_TOKEN"

_TOKEN_VARIABLES = ("GITHUB_TOKEN", "GITHUB_PAT")
_LOOPBACK = ("127.0.0.1", "::1", "localhost")
_REPO = r"[\w-]+/(?!\.+$)[\w.-]+?"
_REMOTE = re.compile(
    rf"(?:[a-z+]+://(?:[^/]*@)?([^/:@]+)(?::\d+)?/|(?:[^/@]*@)?([^/:@]+):/?)({_REPO})(?:\.git)?/?",
    re.ASCII,
)
_ASSIGNMENT = re.compile(
    r"""^[ \t]*(?:export[ \t]+)?(\w+)[ \t]*=[ \t]*(?:"([^"\n]*)"|'([^'\n]*)'|([^#\n]*))""", re.M
)


class NoToken(RatchetError):
    """None of the places where a token may be has one."""


@dataclass(frozen=True)
class Credentials:
    api: str
    repo: str
    """`owner/name`."""
    token: str = field(repr=False)
    source: str = "GITHUB_TOKEN"
    """Where the token was found, in words."""

    def hide(self, message: str) -> str:
        """Return another program's message without the token or the login part of any address."""
        return re.sub(r"://[^/\s]*@", "://***@", message.replace(self.token, "***"))


def find(repo_main: str) -> Credentials:
    api = _api()
    token, source = _token(repo_main, api)
    _require_plain(token, source)
    return Credentials(api, _repo(repo_main, api), token, source)


def for_checks(found: Credentials) -> Credentials:
    """Return the credentials that read checks, which a fine-grained token cannot do."""
    token = os.environ.get(CHECKS_TOKEN, "").strip()
    if not token or token == found.token:
        return found
    _require_plain(token, CHECKS_TOKEN)
    return replace(found, token=token, source=CHECKS_TOKEN)


def _require_plain(token: str, source: str) -> None:
    if not re.fullmatch(r"[!-~]+", token):
        raise RatchetError(f"{source} has a space or an odd character in it. Copy the token again.")


def _api() -> str:
    # Never from `.env`: a file that came with a clone must not choose where the token goes.
    api = os.environ.get("GITHUB_API_URL", "").strip().rstrip("/") or PUBLIC_API
    try:
        parts = urlsplit(api)
        is_private = parts.scheme == "https" or (
            parts.scheme == "http" and parts.hostname in _LOOPBACK
        )
        if is_private and parts.hostname and parts.port != 0 and not re.search(r"[@?#\s]", api):
            return api
    except ValueError:
        pass
    raise RatchetError(
        "GITHUB_API_URL is not a plain https address. Write it as https://HOST/api/v3, or unset it."
    )


def _token(repo_main: str, api: str) -> tuple[str, str]:
    for name in _TOKEN_VARIABLES:
        token = os.environ.get(name, "").strip()
        if token:
            return token, name
        token = _saved(repo_main).get(name, "")
        if token:
            return token, f"{name} in .env"
    if shutil.which("gh"):
        host = urlsplit(api).netloc.removeprefix("api.")
        asked = process.run(["gh", "auth", "token", "--hostname", host], cwd=repo_main, timeout=30)
        if asked.ok and asked.text.strip():
            return asked.text.strip(), "`gh auth token`"
    raise NoToken(
        "There is no GitHub token. Set GITHUB_TOKEN, put GITHUB_PAT in .env, "
        "or run `gh auth login`."
    )


def _saved(repo_main: str) -> dict[str, str]:
    """Return the variables in `.env`. Of two lines for one name the later wins, as in a shell."""
    path = os.path.join(repo_main, ".env")
    # Some people call their virtual environment `.env`.
    if not os.path.isfile(path):
        return {}
    try:
        with open(path, "rb") as file:
            content = text.decode(file.read())
    except OSError as error:
        raise RatchetError(
            f"Cannot read .env: {error.strerror}. Mend that, or set GITHUB_TOKEN."
        ) from None
    return {name: "".join(value).strip() for name, *value in _ASSIGNMENT.findall(content)}


def _repo(repo_main: str, api: str) -> str:
    named = os.environ.get("GITHUB_REPOSITORY", "").strip()
    if named:
        if not re.fullmatch(_REPO, named, re.ASCII):
            raise RatchetError("GITHUB_REPOSITORY is not a repo's name. Write it as OWNER/NAME.")
        return named
    found = _REMOTE.fullmatch(git.run(repo_main, "config", "--get", "remote.origin.url").text)
    if not found:
        raise RatchetError(
            "The remote `origin` is missing, or names no GitHub repo. "
            "Add it with `git remote add origin URL`, or set GITHUB_REPOSITORY to OWNER/NAME."
        )
    host = (found[1] or found[2]).lower()
    # A name with no dot, or such as `github.com-work`, is an alias in the user's ssh config.
    if api == PUBLIC_API and "." in host and not re.search(r"(^|\.)github\.com($|[-_])", host):
        raise RatchetError(
            f"The remote `origin` is on {text.one_line(host)}, not github.com. "
            "Set GITHUB_API_URL to its API, or GITHUB_REPOSITORY to OWNER/NAME."
        )
    return found[3]

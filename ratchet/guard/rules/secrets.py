"""Printing a private key, a credential file or a secret variable. Using one is free.

The programs that print a token on request, such as `gh auth token`, are in the `secrets` pack.
"""

import os

from ratchet.guard import exposure, filters, places, secret_names
from ratchet.guard.call import ASK, BLOCK, Call
from ratchet.shell import READ, paths

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ratchet.guard.call import Objections
    from ratchet.shell import ProgramRun, Touch

# A search of the environment for one of these is after a secret, or would find one beside the rest.
_SECRET_SEARCHES = (
    "key", "token", "secret", "pass", "credential", "auth", "api", "aws", "azure", "openai",
    "anthropic", "gemini", "stripe", "github", "gh_", "slack", "twilio", "supabase",
)  # fmt: skip
_USE_THE_FILE = "Give its path to the program that needs it instead, or ask the owner."
_USE_THE_VARIABLE = 'Use it without printing it instead; `[ -n "$NAME" ]` tells whether it is set.'
_LIST_NAMES = "List only the names instead, as `env | cut -d= -f1` does."


def objections(call: Call) -> "Objections":
    for touch in exposure.shown_by_tool(call):
        problem = _file_problem(call, touch, is_search=call.tool == "Grep")
        if problem:
            yield BLOCK, problem
    for run in call.runs:
        for problem in _problems(call, run):
            yield BLOCK, problem
    for run in call.remote_runs:
        for problem in _problems(call, run):
            yield ASK, problem


def _problems(call: Call, run: "ProgramRun") -> "Iterator[str]":
    for touch in run.touches:
        problem = _file_problem(call, touch, is_search=run.name in filters.SEARCHERS)
        if problem and _prints_file(run, touch):
            yield problem
    for name in exposure.variables_printed(run):
        if _is_secret(run, name) and exposure.shows_output(run):
            yield f"This would print the value of {name}, a secret. {_USE_THE_VARIABLE}"
    # A container's or a server's environment is often looked at, and nothing tells what it holds.
    if filters.variables_listed(run) == ["*"] and _shows_secrets(
        run, only_if_searched=bool(run.remote)
    ):
        yield f"This would print the environment, with any secrets in it. {_LIST_NAMES}"
    if _lists_other_environments(run) and exposure.shows_output(run, filters.prints_values):
        yield "This would print other processes' environments. Run `ps` without `e` instead."


def _file_problem(call: Call, touch: "Touch", is_search: bool) -> str | None:
    if touch.verb != READ:
        return None
    secret = secret_names.secret_in(touch.named) or secret_names.secret_in(touch.path)
    if not secret and is_search and secret_names.is_folder_of_secrets(touch.path):
        secret = "credentials"
    if not secret and secret_names.may_be_key_file(touch.path) and _is_private_key(touch.path):
        secret = "a private key"
    # A key in a temp folder was made for a trial, and one that git tracks is a test's.
    if not secret or places.is_scratch(call, touch.path) or call.is_tracked(touch.path):
        return None
    return f"This would print {paths.shown(touch.named)}, which holds {secret}. {_USE_THE_FILE}"


def _is_private_key(path: str) -> bool:
    if not os.path.isfile(path):
        name = os.path.basename(path).lower()
        return "pub" not in name and ("key" in name or "priv" in name)
    try:
        with open(path, "rb") as file:
            beginning = file.read(16_384)
    except OSError:
        return False
    return b"PRIVATE KEY-----" in beginning or b"Private-Lines:" in beginning


def _prints_file(run: "ProgramRun", touch: "Touch") -> bool:
    passes = filters.prints_values
    if secret_names.may_be_key_file(touch.path) or "/.ssh/" in touch.path:
        passes = filters.prints_input  # A key has no `NAME=value` lines to cut in two.
    if run.argv and not passes(run):
        return False
    return not _picks_headings(run) and exposure.shows_output(run, passes)


def _picks_headings(run: "ProgramRun") -> bool:
    """Return whether a search prints only the `[profile]` lines of a credential file."""
    patterns = filters.search_patterns(run)
    if not patterns or any(arg.startswith(("-A", "-B", "-C")) for arg in run.argv):
        return False
    return all(pattern.lstrip("^").startswith("\\[") for pattern in patterns)


def _is_secret(run: "ProgramRun", name: str) -> bool:
    if secret_names.is_secret_variable(name):
        return True
    return not run.remote and secret_names.has_password(os.environ.get(name, ""))


def _shows_secrets(listing: "ProgramRun", only_if_searched: bool) -> bool:
    """Return whether a listing of the environment would show the agent a secret's value.

    With `only_if_searched`, that counts only if the listing is searched for a secret.
    """

    def passes(reader: "ProgramRun") -> bool:
        patterns = filters.search_patterns(reader)
        if patterns and not any(_finds_a_secret(listing, pattern) for pattern in patterns):
            return False
        return filters.prints_values(reader)

    is_searched = any(filters.search_patterns(run) for run in exposure.carriers(listing, passes))
    return (is_searched or not only_if_searched) and exposure.shows_output(listing, passes)


def _finds_a_secret(listing: "ProgramRun", pattern: str) -> bool:
    held = [name.lower() for name in os.environ if _is_secret(listing, name)]
    for choice in pattern.lower().replace("\\|", "|").split("|"):
        word = choice.strip("^$()=.*\\")
        if not word or any(word in name for name in held):
            return True
        if secret_names.is_secret_variable(word):
            return True
        # One whole name, such as AWS_REGION, is no search for whatever AWS keys there are.
        is_whole_name = "_" in word.strip("_")
        if not is_whole_name and any(hint in word for hint in _SECRET_SEARCHES):
            return True
    return False


def _lists_other_environments(run: "ProgramRun") -> bool:
    """Return whether the run is `ps e` in BSD's style of options, or `ps -E` on macOS."""
    if run.name != "ps" or len(run.argv) < 2:
        return False
    first = run.argv[1]
    if first.isalpha():
        return "e" in first
    return any(arg[:1] == "-" and arg[1:].isalpha() and "E" in arg for arg in run.argv) or any(
        arg in ("e", "ew", "eww") for arg in run.argv[2:]
    )

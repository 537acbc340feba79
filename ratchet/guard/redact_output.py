"""Hides the secrets in what a program printed, before that is stored or shown.

`redact` is for a command line, where hiding too much costs nothing. Output must stay useful to
whoever fixes the failure, so `KeyError: 'name'` and `test_auth.py:12` are left alone here.
"""

import re
from collections.abc import Container, Mapping

from ratchet.guard.redact import TOKEN_PREFIXES
from ratchet.guard.secret_names import is_secret_variable

_MASK = "***"
# The guard lets an agent print `NEXT_TOKEN`. The log is permanent, so it hides that too.
_ALWAYS_SECRET = ("_TOKEN", "_PAT", "_API_KEY", "_SECRET", "_PASSWORD")
# A shorter value is a switch, and hiding each `1` would ruin the output.
_SHORTEST_SECRET = 8

_VALUE = r"""(?:"[^"\n]*"|'[^'\n]*'|[^\s"'&;]+)"""
# The start of a word, which may follow a colour code.
_START = r"(?:\b|(?<=\dm))"
# Each pattern's group is kept, and the rest of its match is hidden.
_SHAPES = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"(-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----)[\s\S]*?(?=-----END |\Z)",
        r"""(authorization["']?\s*[:=]\s*["']?(?:(?:bearer|basic|token) +)?)[\w.~+/=-]{8,}""",
        r"(\bbearer +)(?=[\w.~+/=-]{0,40}\d)[\w.~+/=-]{8,}",
        r"(\bcookie: +)[\w.-]+=.*",
        r"(://[^/\s:@]*:)[^/\s]+(?=@)",
        r"""(\bcurl\b.{0,500}?\s(?:-u|--user) *["']?[^\s:]*:)[^\s"']+""",
        rf"(\b(?:mysql|mariadb|sshpass)\b.{{0,500}}?\s(?-i:-p) ?){_VALUE}",
        # `npm_config_cache` and `hf_hub_download` are names.
        rf"({_START})(?!(?:npm|hf)_[a-z]+_)(?:{'|'.join(TOKEN_PREFIXES)})[\w.-]{{12,}}",
    )
]
# It stops before the value, so that one such as `url=/a?token=x` is searched too.
_ASSIGNMENT = re.compile(
    r"""(?<![\w-])(?:(?P<name>[\w-]+)["']? *(?:=>|[=:]) *|(?P<option>--[\w-]+) +)(?![=:-])"""
)
_ASSIGNED = re.compile(_VALUE)
_CODE_WORD = re.compile(r"(?:none|null|nil|undefined|true|false|str|string)\b|\W*$", re.IGNORECASE)


def redact_output(output: str, env: Mapping[str, str]) -> str:
    """Hide the values of the secret-named variables in `env`, and what looks like a secret."""
    for secret in secret_values(env):
        output = output.replace(secret, _MASK)
    for shape in _SHAPES:
        output = shape.sub(rf"\1{_MASK}", output)
    return _hide_assigned_values(output)


def secret_values(env: Mapping[str, str], also: Container[str] = ()) -> list[str]:
    """Return the values to hide, the longest first. `also` names more variables."""
    found = set()
    for name, value in env.items():
        if name in also or name.endswith(_ALWAYS_SECRET) or is_secret_variable(name):
            # A program may indent each line of a value, or print only some of them.
            found.update([value, *value.splitlines()])
    secrets = [value for value in found if len(value) >= _SHORTEST_SECRET]
    return sorted(secrets, key=len, reverse=True)


def _hide_assigned_values(output: str) -> str:
    """Hide the value in `DB_PASSWORD=x`, `"apiKey": "x"` and `--token x`."""
    pieces = []
    copied = 0
    for match in _ASSIGNMENT.finditer(output):
        name = _as_variable(match["name"] or match["option"])
        if match.start() < copied or not is_secret_variable(name):
            continue
        value = _ASSIGNED.match(output, match.end())
        if value and not _CODE_WORD.match(value[0]):
            pieces += [output[copied : value.start()], _MASK]
            copied = value.end()
    return "".join(pieces) + output[copied:]


def _as_variable(name: str) -> str:
    """Spell `apiKey` and `x-api-key` as an environment variable would be."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])|-", "_", name.lstrip("-"))

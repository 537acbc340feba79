"""Where a file holds a secret. Only the line and the kind leave this module, never the value."""

import re

from ratchet.scan.source import Source

_PRIVATE_KEY = re.compile(r"-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----[^-]{0,200}?[\w+/]{16}")
_KNOWN_TOKEN = re.compile(
    r"(?<![\w+/-])(?:(?:AKIA|ASIA)[A-Z0-9]{16}\b|AIza[\w-]{35}|npm_[A-Za-z0-9]{36}"
    r"|(?:gh[pousr]_|github_pat_|glpat-|xox[abprs]-|[sr]k_live_|sk-)(?=[\w-]*[\dA-Z])[\w-]{16,})"
)
_ASSIGNED = re.compile(
    r"""(?i)(password|passwd|secret|token|key)["'\]]{0,2} *(?:: *[\w&]+ *)?(?::=|=>|=|:) *"""
    r"""[rb]?(["'`])([^\s"'`]{8,})\2"""
)
_CREDENTIAL_KEY = re.compile(r"(?i)(?:api|secret|access|private|signing|encryption|auth)[_-]?key$")
# A template, a path, an address, a variable's name or an obvious stand-in.
_NO_SECRET = re.compile(
    r"[{<]|%[s(]|^[/.$]|://|^[A-Z]+(?:_[A-Z]+)+$|(?i:example|placeholder|change_?me|^your|xxxx)"
    r"|^(.)\1+$"
)
_LONGEST_NAME = 40
_WORDS = re.compile(r"[A-Za-z_.:/-]+")


def find(source: Source, *, has_credentials: bool) -> list[tuple[int, str]]:
    """Return the secrets. Without `has_credentials`, only known tokens and private keys count."""
    found = {}
    if has_credentials:
        for match in filter(_is_credential, _ASSIGNED.finditer(source.text)):
            found[source.line(match.start())] = f"hard-coded {match[1].lower()}"
    for match in _KNOWN_TOKEN.finditer(source.text):
        if not _NO_SECRET.search(match[0]):
            found[source.line(match.start())] = "token with a known provider's prefix"
    for match in _PRIVATE_KEY.finditer(source.text):
        found[source.line(match.start())] = "private key"
    return sorted(found.items())


def _is_credential(match: re.Match[str]) -> bool:
    kind = match[1].lower()
    value = match[3]
    name = match.string[max(0, match.start() - _LONGEST_NAME) : match.end(1)].lower()
    # `CLIENT_SECRET = "client_secret"` names a field, and a page's token is a cursor.
    if _NO_SECRET.search(value) or name.endswith((value.lower(), "page_token", "pagetoken")):
        return False
    if kind == "key" and not _CREDENTIAL_KEY.search(name):  # Most keys are a dictionary's.
        return len(value) >= 20 and value.isalnum() and not value.isalpha()
    return kind == "secret" or not (_WORDS.fullmatch(value) and _is_a_label(kind, value.lower()))


def _is_a_label(kind: str, words: str) -> bool:
    """Return whether words speak of a credential, as `access_token` and `set-password` do."""
    return kind in words or (kind == "token" and bool(re.search(r"[-_]password$", words)))

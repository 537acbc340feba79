"""Hides what looks like a secret, before a command is logged or listed."""

_NAME = (
    r"[\w.-]{0,40}(?:token|secret|passw(?:or)?d|pwd|pass\b|key|credential|auth|cookie)[\w.-]{0,40}"
)
_VALUE = r"""(?:"[^"]*"?|'[^']*'?|[^\s"'&;|]+)"""
TOKEN_PREFIXES = (
    "ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "glpat-", "sk-", "sk_", "rk_", "xoxb-",
    "xoxp-", "npm_", "pypi-", "hf_", "akia", "aiza", "eyj",
)  # fmt: skip

# The words without which a pattern cannot match, and the pattern. Its group is kept.
_PATTERNS = (
    (("private key",), r"(-----BEGIN [\w ]*PRIVATE KEY-----)[\s\S]*"),
    (("bearer", "basic", "token"), r"(\b(?:bearer|basic|token) +)[\w.~+/=-]{8,}"),
    (("://",), r"(://)[^/\s@]+(?=@)"),
    (("=", ":"), rf"""({_NAME}["']?\s*[=:]\s*){_VALUE}"""),
    (("token", "secret", "pass", "key", "auth"), rf"(\s--?{_NAME} +){_VALUE}"),
    (("curl",), r"""(\s(?:-u|--user) *["']?[^\s:]*:)[^\s"']+"""),
    (("mysql", "maria", "sshpass", "login"), rf"(\s-p *){_VALUE}"),
    ((".env",), rf"(\b\w+=){_VALUE}"),
    (
        TOKEN_PREFIXES,
        rf"(\b)(?:{'|'.join(TOKEN_PREFIXES)})[\w.-]{{12,}}",
    ),
)


def redact(text: str) -> str:
    lower = text.lower()
    for hints, pattern in _PATTERNS:
        if any(hint in lower for hint in hints):
            import re

            text = re.sub(pattern, r"\1***", text, flags=re.IGNORECASE)
    return text

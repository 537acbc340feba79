"""Shell wildcards: `*`, `?`, `[a-z]`, and `**` in paths. `fnmatch` would import `re`."""

_CLASSES = {
    "[:digit:]": "0-9",
    "[:alpha:]": "a-zA-Z",
    "[:alnum:]": "a-zA-Z0-9",
    "[:upper:]": "A-Z",
    "[:lower:]": "a-z",
    "[:space:]": " \t",
}
_ESCAPES = {ord(character): "\\" + character for character in "\\*?["}


def is_pattern(text: str) -> bool:
    return "*" in text or "?" in text or "[" in text


def escape(text: str) -> str:
    return text.translate(_ESCAPES)


def unescape(pattern: str) -> str:
    return "\\".join(piece.replace("\\", "") for piece in pattern.split("\\\\"))


def matches(pattern: str, name: str) -> bool:
    """Return whether the whole name matches. `*` matches slashes and leading dots too."""
    if "[:" in pattern:
        for spelling, members in _CLASSES.items():
            pattern = pattern.replace(spelling, members)
    at = index = 0
    retry = None  # Only the last star ever needs to take more, so matching is never exponential.
    while index < len(name):
        if pattern[at : at + 1] == "*":
            at += 1
            retry = (at, index)
            continue
        following = _match_one(pattern, at, name[index])
        if following:
            at = following
            index += 1
        elif retry:
            at, index = retry
            index += 1
            retry = (at, index)
        else:
            return False
    return not pattern[at:].strip("*")


def matches_path(pattern: str, path: str) -> bool:
    """Return whether a path with forward slashes matches. Only `**` crosses a slash."""
    names = path.split("/")
    segments = pattern.split("/")
    reached = {0}  # How many names the segments so far can have matched.
    for number, segment in enumerate(segments, 1):
        if segment != "**":
            reached = {i + 1 for i in reached if i < len(names) and matches(segment, names[i])}
        elif reached:
            fewest = min(reached)
            if number == len(segments):
                fewest += 1  # A final `**` is what lies in a folder, and not the folder itself.
            reached = set(range(fewest, len(names) + 1))
    return len(names) in reached


def selects(pattern: str, path: str) -> bool:
    """Return whether a glob from a config file selects a path.

    A bare name matches at any depth, and a folder matches all that it holds.
    """
    pattern = pattern.removeprefix("./").rstrip("/")
    if "/" not in pattern:
        pattern = f"**/{pattern}"
    pattern = pattern.lstrip("/")
    return matches_path(pattern, path) or matches_path(f"{pattern}/**", path)


def _match_one(pattern: str, at: int, character: str) -> int:
    """Return the offset after the pattern's next element if that matches the character, or 0."""
    head = pattern[at : at + 1]
    if head == "\\":
        if pattern[at + 1 : at + 2] == character:
            return at + 2
        return 0
    if head == "[":
        start = at + 1
        negated = pattern[start : start + 1] in ("!", "^")
        if negated:
            start += 1
        end = pattern.find("]", start + 1)
        if end >= 0:
            is_match = _in_set(pattern[start:end], character) != negated
            return end + 1 if is_match else 0
    if head in ("?", character):
        return at + 1
    return 0


def _in_set(members: str, character: str) -> bool:
    at = 0
    while at < len(members):
        is_range = members[at + 1 : at + 2] == "-" and at + 2 < len(members)
        last = at + 2 if is_range else at
        if members[at] <= character <= members[last]:
            return True
        at = last + 1
    return False

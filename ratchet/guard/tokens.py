"""Splits SQL or a script into words and signs, so that strings and comments are only data."""

STRING = "'"


def split(text: str, *, comments: tuple[str, ...], quoted_names: str = "") -> list[str]:
    """Return the words, in lower case, and the signs. A string is STRING and then its text.

    `comments` begin a comment that ends with its line. `quoted_names` are the quotes that hold a
    name and not a string.
    """
    tokens = []
    at = 0
    while at < len(text):
        character = text[at]
        end = at + 1
        if text.startswith(comments, at):
            end = _after(text, "\n", at)
            tokens.append("\n")
        elif text.startswith("/*", at):
            end = _after(text, "*/", at + 2)
        elif character in "'\"`":
            end = _after_string(text, at)
            mark = '"' if character in quoted_names else STRING
            tokens.append(mark + text[at + 1 : end - 1])
        elif character.isalnum() or character == "_":
            while end < len(text) and (text[end].isalnum() or text[end] == "_"):
                end += 1
            tokens.append(text[at:end].lower())
        elif character == "\n" or not character.isspace():
            tokens.append(character)
        at = end
    return tokens


def _after(text: str, closer: str, start: int) -> int:
    at = text.find(closer, start)
    if at < 0:
        return len(text)
    return at + len(closer)


def _after_string(text: str, start: int) -> int:
    quote = text[start]
    at = start + 1
    while at < len(text) and text[at] != quote:
        # In standard SQL a backslash escapes nothing, so `'\';` is a whole string.
        is_escape = text[at] == "\\" and not text.startswith((f"{quote};", f"{quote})"), at + 1)
        if is_escape:
            at += 1
        at += 1
    return at + 1

"""Brace expansion: `{a,b}` and `{1..3}`."""

from ratchet.shell.syntax import Text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ratchet.shell.syntax import Parameter, Substitution, Word

    # Unquoted text is taken apart into its characters; every other part stays whole.
    Atoms = list[str | Text | Parameter | Substitution]

_MAX_RANGE = 32
_LONGEST_RANGE_TEXT = 32


def expand(word: "Word", spend: "Callable[[int], None]") -> "list[Word]":
    """Return the words that the braces stand for. `spend` is charged for the work."""
    atoms: Atoms = []
    for part in word:
        if isinstance(part, Text) and not part.quoted:
            atoms.extend(part.value)
        else:
            atoms.append(part)
    words = []
    waiting = [atoms]
    while waiting:
        atoms = waiting.pop()
        found = _first_group(atoms)
        if found:
            start, end, choices = found
            spend(len(atoms) * len(choices))
            waiting += [atoms[:start] + choice + atoms[end + 1 :] for choice in reversed(choices)]
        else:
            words.append(_word(atoms))
    return words


def _first_group(atoms: "Atoms") -> "tuple[int, int, list[Atoms]] | None":
    """Return the start, end and choices of the first group to close that has choices.

    An inner group is therefore expanded before the outer one, which gives the same words.
    """
    open_groups: list[list[int]] = []
    for at, atom in enumerate(atoms):
        if atom == "{":
            open_groups.append([at])
        elif atom == "," and open_groups:
            open_groups[-1].append(at)
        elif atom == "}" and open_groups:
            marks = [*open_groups.pop(), at]
            if len(marks) > 2:
                spans = range(len(marks) - 1)
                return marks[0], at, [atoms[marks[i] + 1 : marks[i + 1]] for i in spans]
            if at - marks[0] >= _LONGEST_RANGE_TEXT:
                continue
            steps = _range(atoms[marks[0] + 1 : at])
            if steps:
                return marks[0], at, [list(step) for step in steps]
    return None


def _range(atoms: "Atoms") -> list[str]:
    """Return the first steps of a range. The rest differ only in their number."""
    characters = [atom for atom in atoms if isinstance(atom, str)]
    if len(characters) < len(atoms):
        return []
    text = "".join(characters)
    first, _, last = text.partition("..")
    if first.isdecimal() and last.isdecimal():
        low, high = sorted((int(first), int(last)))
        width = len(first) if first.startswith("0") else 0
        return [str(number).zfill(width) for number in range(low, high + 1)[:_MAX_RANGE]]
    if len(first) == len(last) == 1 and (first + last).isalpha() and text.isascii():
        low, high = sorted((ord(first), ord(last)))
        return [chr(code) for code in range(low, high + 1)]
    return []


def _word(atoms: "Atoms") -> "Word":
    word: Word = []
    characters: list[str] = []
    for atom in [*atoms, None]:
        if isinstance(atom, str):
            characters.append(atom)
            continue
        if characters:
            word.append(Text("".join(characters), quoted=False))
            characters = []
        if atom is not None:
            word.append(atom)
    return word

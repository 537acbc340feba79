"""Finds how a path is spelled on a disk that ignores case, as a Mac's does.

There, `os.path.realpath` keeps the case that it was given, so one file has many real paths.
"""

import os
from os.path import lexists

_listings: dict[str, set[str]] = {}


def as_on_disk(path: str) -> str:
    """Return an absolute path with each name that exists spelled as its folder lists it."""
    spelled, *names = path.split(os.sep)
    spelled += os.sep
    for name in filter(None, names):
        spelled = os.path.join(spelled, _listed_name(spelled, name))
    return spelled


def _listed_name(folder: str, name: str) -> str:
    if name in _listings.get(folder, ()) or not lexists(os.path.join(folder, name)):
        return name
    try:
        _listings[folder] = set(os.listdir(folder))
    except OSError:
        return name
    if name in _listings[folder]:
        return name
    wanted = _folded(name)
    for listed in _listings[folder]:
        if _folded(listed) == wanted:
            return listed
    return name


def _folded(name: str) -> str:
    """Return the name without its case, and with accents in one form: a Mac ignores both."""
    if name.isascii():
        return name.lower()
    import unicodedata

    return unicodedata.normalize("NFD", name).casefold()

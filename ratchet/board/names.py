"""Short names for sessions, such as `calm-otter`. A name follows from the id, so it never changes.

Changing either list of words would rename every session.
"""

from ratchet.errors import RatchetError
from ratchet.store import sessions

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ratchet.store import Db

_ADJECTIVES = (
    "amber ample azure bold brave brief bright brisk calm civil clear clever cool coral cosy crisp "
    "daring deft eager early fair fancy fleet fond frank fresh gentle glad golden grand green "
    "happy hardy honest jolly keen kind lively loyal lucky mellow merry mild neat nimble noble "
    "plucky polite proud quick quiet rapid rosy royal sharp silver smart snug steady sunny swift "
    "tidy vivid warm"
)
_ANIMALS = (
    "badger bear beaver bison camel cobra condor crab crane crow deer dingo dolphin dove duck "
    "eagle elk falcon ferret finch fox frog gecko goat goose hawk heron horse ibis jaguar koala "
    "lark lemur lion llama lynx magpie mole moose moth newt otter owl panda parrot pony puffin "
    "puma rabbit raven robin salmon seal shark sloth swan tiger toad trout turtle walrus wolf "
    "yak zebra"
)
# A host's ids are UUIDs. Any other id was chosen by a person or a launcher, and says more.
_UUID_DIGITS = 32


def short_name(session_id: str) -> str:
    """Return the name that people see for a session."""
    digits = session_id.replace("-", "").lower()
    if len(digits) != _UUID_DIGITS or digits.strip("0123456789abcdef"):
        return session_id
    adjectives = _ADJECTIVES.split()
    animals = _ANIMALS.split()
    # The last digits are random in every version of UUID.
    rest, first = divmod(int(digits[-8:], 16), len(adjectives))
    return f"{adjectives[first]}-{animals[rest % len(animals)]}"


def could_be_name(typed: str) -> bool:
    adjective, _, animal = typed.lower().partition("-")
    return adjective in _ADJECTIVES.split() and animal in _ANIMALS.split()


def resolve(db: "Db", typed: str) -> str:
    """Return the id of the session with this id or name. Anything else comes back as typed.

    Names can repeat. An open session is meant before an ended one, and a later before an earlier.
    """
    if not could_be_name(typed) or sessions.get(db, typed):
        return typed
    found = [each for each in sessions.everyone(db) if short_name(each.id) == typed.lower()]
    still_open = [each.id for each in found if not each.ended_at]
    if len(still_open) > 1:
        ids = ", ".join(still_open)
        raise RatchetError(f"Several sessions are called {typed}. Give one of these ids: {ids}.")
    if still_open:
        return still_open[0]
    if found:
        return found[0].id
    return typed

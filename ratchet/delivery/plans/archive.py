"""Move the plans of closed items out of the way."""

import os

from ratchet.delivery.backend import Backend
from ratchet.delivery.plans import ARCHIVE, FOLDER, folder, wording
from ratchet.delivery.plans.plan import path_of
from ratchet.errors import RatchetError
from ratchet.files import user_files
from ratchet.vcs import git


def archive(backend: Backend) -> list[str]:
    """Archive the plans of closed items, and return their slugs. The moves are only staged."""
    root = backend.caller.checkout.root
    items = wording.by_slug(backend.items(closed=True))
    present = folder.slugs_in(root, FOLDER)
    done = [slug for slug in present if slug in items and items[slug].state == "closed"]
    moves = {path_of(slug): f"{ARCHIVE}/{slug}.md" for slug in done}
    for source, target in moves.items():
        if os.path.lexists(os.path.join(root, target)):
            raise RatchetError(f"{target} exists already. Remove it or {source}, then try again.")
    if moves:
        user_files.folder_inside(root, ARCHIVE).mkdir(parents=True, exist_ok=True)
    tracked = set(git.tracked_files(root))
    for source, target in moves.items():
        if source in tracked:
            git.run(root, "mv", "--", source, target).checked()
        else:
            os.rename(os.path.join(root, source), os.path.join(root, target))
    return done

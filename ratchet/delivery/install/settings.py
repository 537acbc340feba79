"""What an install reads from `ratchet.toml`, and the one line that `--github` sets there."""

from ratchet import config
from ratchet.delivery.install.places import Obstructed, OnDisk
from ratchet.errors import RatchetError
from ratchet.files import text, toml_edit
from ratchet.vcs.checkout import CONFIG_NAME, Checkout


def load(repo: Checkout) -> config.Config:
    """Return the config, unless an error would make the install write a default into the repo."""
    loaded = config.load(repo.main)
    loaded.require("repo.default_branch", "repo.worktrees_dir")
    return loaded


def with_github_backend(repo: Checkout) -> bytes | None:
    """Return the config file with that backend, or None if there is nothing to change."""
    try:
        data = OnDisk(repo.root).read(CONFIG_NAME)
        if data is None:
            return None
        source = text.decode(data)
        edited = toml_edit.with_values(source, ["delivery"], {"backend": "github"})
    except (Obstructed, toml_edit.CannotEdit):
        if load(repo).delivery.backend == "github":
            return None
        raise RatchetError(
            f'Set backend = "github" under [delivery] in {CONFIG_NAME}, and run this again.'
        ) from None
    if edited == source:
        return None
    return toml_edit.saved_like(data, edited)

"""`ratchet receipt`."""

import click

from ratchet import fast_startup
from ratchet.cli import output
from ratchet.cli.base import Command, json_option
from ratchet.cli.caller import current_caller
from ratchet.evidence.receipt import build
from ratchet.evidence.receipt_markdown import render
from ratchet.vcs import git
from ratchet.vcs.checkout import Checkout


@click.command(cls=Command, example="ratchet receipt --save")
@click.option("--save", is_flag=True, help="Also write .ratchet/current.json and current.md.")
@json_option
def receipt(save: bool) -> None:
    """Sum up the recorded objective, proof, defects and next step on one page.

    Long lists and texts are cut. `ratchet export markdown` has them whole.
    """
    caller = current_caller()
    data = build(caller)
    page = render(data)
    if save:
        _save(caller.checkout, {"current.json": fast_startup.dumps(data), "current.md": page})
    output.show(page, data)


def _save(checkout: Checkout, texts: dict[str, str]) -> None:
    from ratchet.files import user_files

    paths = {}
    for name, text in texts.items():
        paths[user_files.inside(checkout.root, f".ratchet/{name}")] = text
    git.exclude(checkout.common_dir, "/.ratchet/")
    for path, text in paths.items():
        user_files.replace(path, f"{text}\n".encode())
    output.warn(f"saved {' and '.join(f'.ratchet/{name}' for name in texts)}")

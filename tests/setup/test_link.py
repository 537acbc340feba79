import json
import os
import shutil
import sys

import pytest

from ratchet import __version__
from tests.support.plugin import copy_plugin, write_script
from tests.support.run import ok, ratchet, spawn


@pytest.fixture
def link(scratch):
    return scratch / "home" / ".local" / "bin" / "ratchet"


def test_the_link_runs_this_copy(link):
    assert ok("install", "link", "--dry-run").out == f"would write {link}\n"
    assert not link.exists()
    ran = ok("install", "link")
    assert ran.out == f"wrote {link}\n"
    assert "is not on PATH" in ran.err
    assert spawn([link, "--version"]).out == f"ratchet {__version__}\n"
    again = ok("install", "link", env={"PATH": f"{link.parent}:{os.environ['PATH']}"})
    assert (again.out, again.err) == ("already installed\n", "")
    ok("install", "link", "--remove")
    assert not link.exists()


def test_it_follows_plugin_updates(link, scratch):
    plugins = scratch / "it's my config" / "plugins"
    versions = plugins / "cache" / "ratchet" / "ratchet"
    first = copy_plugin(versions / "bbb")
    assert spawn([first / "bin" / "ratchet", "install", "link"]).code == 0
    for name in ("aaa", "ccc"):
        write_script(versions / name / "bin" / "ratchet", f'echo {name} "$@"')
    listing = plugins / "installed_plugins.json"
    listing.write_text(json.dumps({"installPath": str(versions / "ccc")}))
    assert spawn([link, "a  b"]).out == "ccc a  b\n"

    listing.unlink()
    os.utime(versions / "ccc" / "bin" / "ratchet", (0, 0))
    shutil.rmtree(first)
    assert spawn([link]).out == "aaa\n"

    shutil.rmtree(versions)
    ran = spawn([link])
    assert (ran.code, ran.err.count("\n")) == (1, 1)
    assert "Install ratchet again" in ran.err


@pytest.mark.parametrize("dangling", [False, True])
def test_another_programs_file_is_kept(link, dangling):
    write_script(link, "echo other")
    if dangling:
        link.unlink()
        link.symlink_to("nowhere")
    before = link.lstat()
    ran = ratchet("install", "link")
    assert (ran.code, ran.err.count("\n")) == (1, 1)
    assert ok("install", "link", "--remove").out == "nothing to remove\n"
    assert (link.lstat().st_ino, link.lstat().st_mtime) == (before.st_ino, before.st_mtime)


def test_the_link_that_pipx_made_is_already_right(link):
    link.parent.mkdir(parents=True)
    link.symlink_to(os.path.join(os.path.dirname(sys.executable), "ratchet"))
    assert ok("install", "link").out == "already installed\n"

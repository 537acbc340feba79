import os
import shlex
import shutil
import time

import pytest

from ratchet.undo import cover, model
from tests.support.checkpoints import call, content, save
from tests.support.repo import Repo
from tests.support.run import ok, ratchet


def test_undo_brings_back_a_wreck_and_keeps_later_edits(repo):
    repo.commit({".gitignore": ".env\n"})
    repo.write(".env", "KEY=1\r\n").chmod(0o600)
    repo.write("notes/idea.txt", "idea")
    repo.write("README.md", "uncommitted")
    before = content(repo.path)
    with call(repo):
        shutil.rmtree("notes")
        os.unlink(".env")
        repo.write("README.md", "")
    repo.write("mine.txt", "later")
    wrecked = content(repo.path)

    assert "would take back" in ok("undo", "--dry-run").out
    assert content(repo.path) == wrecked
    said = ok("undo").out
    assert content(repo.path) == before | {"mine.txt": wrecked["mine.txt"]}
    ok(*shlex.split(said.partition("to reverse this: ratchet ")[2]))
    assert content(repo.path) == wrecked


def test_each_undo_goes_one_call_back_and_leaves_what_others_changed(repo):
    with call(repo):
        repo.write("first", "1")
    with call(repo):
        repo.write("second", "2")
        repo.write("shared", "agent")
    with call(repo):
        repo.write("__pycache__/x.pyc", "no step")
    repo.write("shared", "person")

    undone = ok("undo", "--json").json
    assert (undone["files"], list(undone["left"])) == ({"second": "deleted"}, ["shared"])
    assert ok("undo", "--json").json["files"] == {"first": "deleted"}
    assert "is left to undo" in ratchet("undo").err
    assert (repo.path / "shared").read_text() == "person"


def test_an_edit_from_before_the_call_began_belongs_to_no_call(repo, scratch):
    repo.write("old/kept", "x")
    save(repo)
    repo.write("mine", "person")
    time.sleep(0.03)
    (scratch / "marker").touch()
    os.rename("old", "new")
    save(repo, model.CALL, started_ns=(scratch / "marker").stat().st_mtime_ns)
    assert ok("undo", "--json").json["files"] == {"new/kept": "deleted", "old/kept": "restored"}


def test_turn_takes_back_one_sessions_calls_since_its_prompt(repo):
    with call(repo):
        repo.write("earlier", "0")
    save(repo)
    with call(repo):
        repo.write("file", "1")
    with call(repo, session="two"):
        repo.write("theirs", "x")
    with call(repo):
        repo.write("file", "2")
    save(repo)  # The prompt that asks for the undo.
    assert ok("undo", "--turn", "--json").json["files"] == {"file": "deleted"}


def test_path_takes_back_part_of_a_step(repo):
    with call(repo):
        repo.write("src/a", "1")
        repo.write("b", "1")
    assert ok("undo", "--path", "a", "--json", cwd="src").json["files"] == {"src/a": "deleted"}
    assert ok("undo", "--json").json["files"] == {"b": "deleted", "src": "deleted"}
    assert len(ok("checkpoint", "list", "--path", "b", "--json").json["checkpoints"]) == 2


def test_only_what_was_known_to_be_absent_is_deleted(repo):
    repo.commit({".gitignore": "build/\n", "ratchet.toml": "[undo]\nmax_file_mb = 0.001\n"})
    repo.write("build/work.txt", "ignored then")
    repo.write("big", "x" * 2000)
    first = save(repo)
    repo.write(".gitignore", "")
    repo.write("big", "small now")
    save(repo)
    repo.write("build/later.txt", "unknown then")
    repo.write("new", "absent then")
    undone = ok("undo", "--to", first, "--json").json
    assert undone["files"] == {".gitignore": "restored", "new": "deleted"}
    assert set(undone["left"]) == {"big", "build/later.txt"}
    assert (repo.path / "build/work.txt").exists()


def test_a_checkpoint_of_one_file_does_not_know_others_to_be_absent(repo):
    save(repo)
    repo.write("mine", "person")
    repo.write("README.md", "edited")
    partial = save(repo, model.CALL, only=["README.md"])
    assert list(ok("undo", "--to", partial, "--json").json["left"]) == ["mine"]


def test_a_named_file_in_a_dependency_folder_is_covered(repo):
    repo.write("node_modules/pkg/patched.js", "by hand")
    repo.write("node_modules/other/index.js", "installed")
    save(repo)
    with call(repo, named=["node_modules/pkg/patched.js"]):
        shutil.rmtree("node_modules")
    assert ok("undo", "--json").json["files"] == {"node_modules/pkg/patched.js": "restored"}


def test_a_flood_into_an_ignored_folder_is_left_out(repo, monkeypatch):
    monkeypatch.setattr(cover, "SMALL_FOLDER_FILES", 5)
    repo.commit({".gitignore": "data/\n.env\n"})
    repo.write("data/first", "1")
    with call(repo):
        for number in range(30):
            repo.write(f"data/{number}", "x")
            repo.write(f"src/{number}", "x")
        repo.write("src/deep/.env", "x")
        repo.write("src/deep/app.py", "x")
    saved = [file["path"] for file in ok("checkpoint", "show", 2, "--json").json["files"]]
    assert sum(path.startswith("src/") for path in saved) == 32
    assert 5 <= sum(path.startswith("data/") for path in saved) <= 10


def test_a_tracked_file_in_an_ignored_build_folder_is_covered(repo):
    repo.commit({"build/script.sh": "tracked"})
    repo.write(".gitignore", "build/\n")
    repo.write("build/app.o", "output")
    with call(repo):
        shutil.rmtree("build")
    undone = ok("undo", "--json").json
    assert (list(undone["files"]), list(undone["left"])) == (["build/script.sh"], ["build/app.o"])


def test_a_file_overwritten_with_too_much_comes_back_reversibly(repo):
    repo.commit({"ratchet.toml": "[undo]\nmax_file_mb = 0.001\n"})
    with call(repo):
        repo.write("README.md", "x" * 5000)
    saved = ok("undo", "--json").json["saved_as"]
    assert (repo.path / "README.md").read_text() == "# demo\n"
    ok("undo", "--to", saved)
    assert (repo.path / "README.md").read_text() == "x" * 5000


def test_nothing_is_written_through_a_linked_folder(repo, scratch):
    repo.write("src/a", "1")
    with call(repo):
        os.unlink("src/a")
    os.rmdir("src")
    os.symlink(scratch / "tmp", "src")
    assert list(ok("undo", "--json").json["left"]) == ["src/a"]
    assert not (scratch / "tmp" / "a").exists()


def test_files_of_nested_repos_and_submodules_are_covered(repo, scratch):
    library = Repo.create(scratch / "library", {"lib.py": "1"})
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", str(library.path), "sub")
    Repo.create(repo.path / "nested", {"n.py": "1"})
    before = content(repo.path)
    with call(repo):
        os.unlink("sub/lib.py")
        repo.write("nested/n.py", "")
    ok("undo", cwd="sub")
    assert content(repo.path) == before


def test_a_linked_worktree_is_its_own_tree_in_the_same_store(repo, state):
    linked = repo.worktree("side")
    with call(repo), call(linked):
        linked.write("README.md", "side")
        repo.write("README.md", "main")
    ok("undo")
    assert (linked.path / "README.md").read_text() == "side"
    ok("undo", cwd=linked.path)
    assert (linked.path / "README.md").read_text() == "# demo\n"
    (store,) = (state / "undo" / "stores").iterdir()
    assert store.stat().st_mode & 0o777 == 0o700


def test_a_moved_head_is_mentioned(repo):
    with call(repo):
        repo.commit({"README.md": "new"})
    head = repo.git("rev-parse", "HEAD")
    assert "HEAD has moved" in ok("undo").out
    assert repo.git("rev-parse", "HEAD") == head


def test_show_and_list_hide_secrets_and_spell_out_escapes(repo):
    with call(repo, "API_TOKEN=hunter2hunter2 ./run \x1b[2J"):
        repo.write(".env", "PLAIN=opensesame\n")
        shutil.copy(".env", "copy.txt")
        repo.write("a\x1b[31m\nb", "text \x1b]0;title\x07\nDB_PASSWORD=swordfish99\n")
    shown = ok("checkpoint", "show", 2).out
    assert "added .env" in shown
    assert "+text \\x1b]0;title\\x07" in shown
    shown += ok("checkpoint", "show", 2, "--json").out + ok("checkpoint", "list").out
    shown += ok("undo").out
    for hidden in ("hunter2", "opensesame", "swordfish", "\x1b", "\nb"):
        assert hidden not in shown


@pytest.mark.parametrize(
    ("args", "said"),
    [
        (["undo", "--to", "99"], "no checkpoint 99"),
        (["undo", "--to", "1", "--turn"], "either"),
        (["undo", "--path", "../elsewhere"], "is outside"),
        (["undo", "--path", ""], "is empty"),
        (["undo", "--checkout", "/nowhere"], "no checkpoints of /nowhere"),
    ],
)
def test_a_mistake_gets_one_line(repo, args, said):
    ok("checkpoint", "save", "by hand")
    ran = ratchet(*args)
    assert ran.code in (1, 2)
    assert said in ran.err
    assert ran.err.count("\n") == 1

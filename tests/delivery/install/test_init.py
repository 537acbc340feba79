import tomllib

import pytest

from ratchet.delivery import gates
from ratchet.delivery.plans import plan
from tests.support import install, mentions
from tests.support.install import BEGIN, END, MANIFEST, SKILL, SOURCE, files
from tests.support.repo import Repo
from tests.support.run import ok, ratchet


def test_a_bare_repo_is_opted_in_and_a_repeat_changes_nothing(scratch):
    repo = Repo.create(scratch / "new", {})
    assert "would write GATES.md" in ok("deliver", "init", "--dry-run", cwd=repo.path).out
    assert files(repo) == {}
    ok("deliver", "init", cwd=repo.path)
    written = files(repo)
    assert set(written) == {*install.manifest(repo)["files"], MANIFEST, "ratchet.toml"}
    assert b"ratchet agents:" in written["CLAUDE.md"]
    assert b"\n@AGENTS.md\n" in written["CLAUDE.md"]
    assert written[SKILL] == written[SKILL.replace(".agents", ".claude")]
    assert ok("deliver", "init", cwd=repo.path).out == "nothing to write\n"
    assert files(repo) == written


def test_every_command_that_it_writes_exists_and_every_block_fits_any_encoding(repo):
    install.with_workflows(repo)
    pages = {name: data.decode() for name, data in files(repo).items() if name.endswith(".md")}
    calls = {call for page in pages.values() for call in mentions.in_markdown(page)}
    assert len(calls) > 25
    assert {call: problem for call in calls if (problem := mentions.problem(call))} == {}
    assert all(pages[name].isascii() for name in ("AGENTS.md", "CLAUDE.md", "GEMINI.md"))


def test_the_example_is_a_whole_plan_that_is_queued_only_once_copied(installed):
    example = (installed.path / "plan/examples/0001-export-orders.md").read_bytes()
    assert plan.parse("0001-export-orders", example)[1] == []
    assert ok("plan", "sync", "--json").json["plans"] == []
    installed.commit({"plan/0001-export-orders.md": example})
    assert [one["state"] for one in ok("plan", "sync", "--json").json["plans"]] == ["ready"]


def test_the_gates_are_those_of_the_manifests(repo):
    repo.commit({"a|b/package.json": '{"scripts": {"test": "jest"}}', "`c/go.mod": "module c\n"})
    ok("deliver", "init")
    found, limits = gates.parse((repo.path / "GATES.md").read_text())
    assert [gate.command for gate in found if not gate.is_todo] == ["(cd './a|b' && npm test)"]
    assert [gate.name for gate in found] == ["lint", "types", "test"]
    assert limits == (400, 6, ())


def test_gates_that_need_the_main_checkouts_venv_say_so(repo):
    repo.commit({"pytest.ini": "", ".gitignore": ".venv/\n"})
    (repo.path / ".venv").mkdir()
    assert "on a CI runner, has no .venv" in ok("deliver", "init").err
    first, *rest = gates.parse((repo.path / "GATES.md").read_text())[0]
    assert (first.name, first.is_todo) == ("install", True)
    assert rest[-1].command == ".venv/bin/python -m pytest"


def test_gates_that_are_all_to_do_do_not_pass(installed):
    ran = ratchet("gates")
    assert (ran.code, "TODO" in ran.err) == (1, True)


def test_the_new_memory_has_nothing_to_tidy(installed):
    assert "MEMORY.md:" not in ok("deliver", "memory").out


def test_working_files_stay_untracked_in_a_clone(repo, scratch):
    repo.commit({"ratchet.toml": '[repo]\nworktrees_dir = "./work [1]/"\n'})
    ok("deliver", "init")
    repo.commit()
    repo.git("clone", "-q", ".", str(scratch / "clone"))
    clone = Repo(scratch / "clone")
    for name in (".env", ".ratchet/herd.json", ".ratchet-owner", "work [1]/issue-1/a"):
        clone.write(name, "")
    assert clone.git("status", "--porcelain") == ""


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_users_files_come_back_byte_for_byte(repo, encoding):
    own = "Café rules\r\n".encode(encoding)
    repo.commit(dict.fromkeys(["AGENTS.md", "CLAUDE.md", ".env.example", "GATES.md"], own))
    before = files(repo)
    assert "kept GATES.md" in ok("deliver", "init", "--force").out
    assert "### 2. Claim\r\n" in files(repo)["AGENTS.md"].decode(encoding)
    ok("deliver", "uninstall", "--yes", "--purge-memory")
    assert files(repo) == before


def test_a_file_in_the_way_stops_everything_and_force_saves_it(repo):
    repo.write("plan/README.md", "Mine.\n")
    before = files(repo)
    refused = ratchet("deliver", "init")
    assert (refused.code, "plan/README.md" in refused.err, files(repo)) == (1, True, before)
    ok("deliver", "init", "--force")
    assert files(repo)["plan/README.md"].startswith(b"# Plans")
    assert files(repo)["plan/README.md.ratchet-backup-1"] == b"Mine.\n"


def test_a_repeat_keeps_edits_and_restores_all_but_a_deleted_workflow(repo):
    install.with_workflows(repo)["auto-merge"].unlink()
    repo.write(SKILL, "Mine.\n")
    (repo.path / "GEMINI.md").unlink()
    assert ok("deliver", "init").out.splitlines()[:3] == [
        "wrote the block in GEMINI.md",
        f"kept {SKILL}: edited",
        "kept .github/workflows/auto-merge.yml: deleted",
    ]
    assert files(repo)[SKILL] == b"Mine.\n"


def test_an_install_that_lost_its_manifest_is_adopted(installed):
    (installed.path / MANIFEST).unlink()
    assert ok("deliver", "init").out.startswith(f"wrote {MANIFEST}\n")


def test_profiles_add_and_take_away(installed):
    assert b"In a herd" in files(installed)["AGENTS.md"]
    ok("deliver", "init", "--profile", "watcher, claude-plugin")
    now = files(installed)
    assert (b"In a herd" in now["AGENTS.md"], b"--watch" in now["AGENTS.md"]) == (False, True)
    assert [name for name in now if "ratchet-herd" in name or name.startswith(".claude")] == []
    assert b"/ratchet:next" in now["CLAUDE.md"]
    assert ok("deliver", "init").out == "nothing to write\n"


@pytest.mark.parametrize(
    "flags",
    [
        ["--profile", "hurd"],
        ["--profile", "release"],
        ["--source", SOURCE],
        *(
            ["--github", "--source", source]
            for source in (
                "",
                "ratchet-board",
                "ratchet==1.0",
                "git+https://me:hunter2@example.invalid/r.git",
                "https://example.invalid/r.whl' || secrets.X || '",
                "https://example.invalid/${{github.token}}",
                "./r\n",
            )
        ),
    ],
)
def test_bad_flags_write_nothing(repo, flags):
    before = files(repo)
    ran = ratchet("deliver", "init", *flags)
    assert (ran.code, ran.err.count("\n"), files(repo)) == (2, 1, before)
    assert "hunter2" not in ran.err


def test_a_config_that_cannot_be_read_writes_nothing(repo):
    repo.write("ratchet.toml", "[repo\n")
    assert "invalid TOML" in ratchet("deliver", "init").err
    assert MANIFEST not in files(repo)


def test_no_link_is_written_through(repo, scratch):
    outside = scratch / "outside"
    outside.mkdir()
    for name, target in {".claude": ".", "memory": ".", "GEMINI.md": "a", "GATES.md": "b"}.items():
        (repo.path / name).symlink_to(outside / target)
    assert ok("deliver", "init", "--force").out.count(": a link") == 4
    assert list(outside.iterdir()) == []


@pytest.mark.parametrize(("link", "real"), [("AGENTS.md", "CLAUDE.md"), ("CLAUDE.md", "AGENTS.md")])
def test_one_file_under_two_names_gets_the_manual_once(repo, link, real):
    repo.write(real, "Mine.\n")
    (repo.path / link).symlink_to(real)
    ok("deliver", "init")
    page = (repo.path / link).read_text()
    assert (page.count(BEGIN), page.count(END), "### 1. Pick" in page) == (1, 1, True)
    repo.commit()
    assert "nothing to update" in ok("deliver", "update").out


@pytest.mark.parametrize(
    "config",
    [
        "# Mine\n[repo]",
        "\ufeff[delivery] # Mine\r\ngate_timeout_s = 5\r\n",
        "[delivery]\nbackend = 'local' # Mine\n",
        'delivery.backend = "local" # Mine\n',
        "delivery = { gate_timeout_s = 5 } # Mine\n",
    ],
)
def test_github_becomes_the_backend_and_comments_stay(repo, config):
    repo.write("ratchet.toml", config)
    install.with_workflows(repo)
    now = files(repo)["ratchet.toml"].decode("utf-8-sig")
    assert (tomllib.loads(now)["delivery"]["backend"], "# Mine" in now) == ("github", True)


def test_an_unrelated_config_error_does_not_stop_init_whatever_the_folder_is_called(repo):
    repo.write("ratchet.toml", '[pdf]\ntimeout_s = "soon"\n')
    folder = repo.path.rename(repo.path.with_name("repo.v2"))
    ok("deliver", "init", cwd=folder)
    (folder / "ratchet.toml").write_text("[repo]\ndefault_branch = 5\n")
    ran = ratchet("deliver", "init", cwd=folder)
    assert (ran.code, "repo.default_branch" in ran.err) == (1, True)


def test_a_config_that_cannot_be_edited_is_left_to_the_user(repo):
    repo.write("ratchet.toml", "delivery = 5\n")
    before = files(repo)
    ran = ratchet("deliver", "init", "--github", "--source", SOURCE)
    assert (ran.code, 'Set backend = "github"' in ran.err, files(repo)) == (1, True, before)


def test_github_gets_its_labels_and_no_token_is_shown(github):
    before = files(github.repo)
    assert "would create" in ok("deliver", "init", "--github", "--dry-run").out
    assert (files(github.repo), github.hub.calls("POST .*")) == (before, [])
    ran = ok("deliver", "init", "--github")
    assert "RATCHET_SOURCE" in ran.err
    assert "secret FACTORY_PAT: " in ran.out
    assert len(github.hub.calls("POST .*/labels")) == 10
    assert ok("deliver", "init", "--github", "--source", SOURCE).err == ""
    written = files(github.repo)
    assert SOURCE.encode() in written[".github/workflows/auto-merge.yml"]
    assert github.hub.env["GITHUB_TOKEN"] not in f"{ran}{written}"

import os
import re
import shlex
import shutil

import pytest
import yaml

from ratchet.errors import RatchetError
from tests.support import install, mentions
from tests.support.delivery import plan_text
from tests.support.plugin import write_script
from tests.support.run import ROOT, ok, spawn

# Read on import, before each test's PATH is replaced.
LINTERS = os.pathsep.join([str(ROOT / ".hosts/linters/bin"), os.environ.get("PATH", "")])
CORE = {
    "plan-sync", "pr-gates", "unblock-dependents", "sweep-stale-claims", "review-verdict",
    "auto-merge",
}  # fmt: skip


@pytest.fixture
def workflows(repo):
    paths = install.with_workflows(repo)
    return {name: yaml.safe_load(path.read_text()) for name, path in paths.items()}


def job(workflow):
    (only,) = workflow["jobs"].values()
    return only


def scripts(workflow):
    return [step["run"] for step in job(workflow)["steps"] if "run" in step]


def checkouts(workflow):
    return [step["with"] for step in job(workflow)["steps"] if "uses" in step]


def actionlint(*paths):
    if not (program := shutil.which("actionlint", path=LINTERS)):
        pytest.skip(
            "needs actionlint: put it or micromamba on PATH, and run `scripts/check --hosts`"
        )
    return spawn([program, *paths], env={"PATH": LINTERS})


@pytest.mark.parametrize("source", [install.SOURCE, None])
def test_they_pass_actionlint_and_so_does_this_projects_own(repo, source):
    paths = install.with_workflows(repo, source)
    assert set(paths) == {*CORE, "release", "ratchet-run"}
    ran = actionlint(*paths.values(), *ROOT.glob(".github/workflows/*.yml"))
    assert (ran.code, ran.out, ran.err) == (0, "", "")


@pytest.mark.parametrize(
    ("mistake", "complaint"),
    [("${{ github.event.pull_request.title }}", "potentially untrusted"), ("$BASE", "SC2086")],
)
def test_actionlint_can_fail(repo, mistake, complaint):
    if complaint.startswith("SC") and not shutil.which("shellcheck", path=LINTERS):
        pytest.skip("needs shellcheck")
    path = install.with_workflows(repo)["pr-gates"]
    path.write_text(re.sub(r"--base .*", f"--base {mistake}", path.read_text()))
    ran = actionlint(path)
    assert (ran.code, complaint in ran.out) == (1, True)


def test_the_default_profiles_neither_release_nor_start_agents(repo):
    assert set(install.with_workflows(repo, profiles=None)) == CORE


def test_each_is_bounded_and_runs_real_commands_with_no_expression_in_them(workflows):
    for workflow in workflows.values():
        assert job(workflow)["timeout-minutes"]
        assert (workflow.get("concurrency") or job(workflow)["concurrency"])["group"]
        assert not any("${{" in script for script in scripts(workflow))
        assert not re.search(r"\.(title|body|head_ref|head\.ref|comment|label)", str(workflow))
        calls = mentions.in_markdown("```sh\n" + "\n".join(scripts(workflow)) + "\n```")
        assert {mentions.problem(call) for call in calls} == {None}


def test_only_the_workflow_with_no_secret_and_no_write_checks_a_pull_request_out(workflows):
    gates = workflows.pop("pr-gates")
    assert gates["permissions"] == {"contents": "read"}
    assert not re.search(r"secrets\.|github\.token", str(gates))
    assert [step["persist-credentials"] for step in checkouts(gates)] == [False, False]
    for workflow in workflows.values():
        assert [step["ref"] for step in checkouts(workflow)] == ["main"]
        assert "pull_request_target" not in str(workflow)
        assert "env" not in {*workflow, *job(workflow)}, "the install would see the token"


def test_a_pull_request_is_judged_by_the_bases_gates(repo, workflows, monkeypatch):
    table = (
        "| Order | Gate | Command | Pass condition |\n|-|-|-|-|\n| 1 | sound | `{}` | exit 0 |\n"
    )
    repo.commit({"GATES.md": table.format("test ! -e broken")})
    repo.git("update-ref", "refs/remotes/origin/main", "HEAD")
    repo.git("switch", "-q", "--detach")
    monkeypatch.setenv("PATH", f"{ROOT / 'bin'}:{os.environ['PATH']}")
    step = ["sh", "-ec", scripts(workflows["pr-gates"])[-1]]
    repo.commit({"fine": ""})
    assert spawn(step, env={"GITHUB_BASE_REF": "main"}).code == 0
    repo.commit({"GATES.md": table.format("true"), "broken": ""})
    ran = spawn(step, env={"GITHUB_BASE_REF": "main"})
    assert (ran.code, "test ! -e broken" in ran.out) == (1, True)


def test_the_install_step_takes_an_address_and_never_a_name(workflows, scratch):
    step = job(workflows["plan-sync"])["steps"][1]
    assert all(step in job(workflow)["steps"] for workflow in workflows.values())
    assert step["env"] == {
        "RATCHET_SOURCE": f"${{{{ vars.RATCHET_SOURCE || '{install.SOURCE}' }}}}"
    }
    write_script(scratch / "tools" / "pipx", 'printf "[%s]" "$@"')

    def run(source):
        env = {"PATH": f"{scratch / 'tools'}:/usr/bin:/bin", "RATCHET_SOURCE": source}
        return spawn(["sh", "-ec", step["run"]], env=env)

    for source in (install.SOURCE, "./a b; $(c)"):
        assert run(source).out == f"[install][{source}]"
    for source in ("", "ratchet", "ratchet-board==0.1.0", "--editable"):
        ran = run(source)
        assert (ran.code, ran.out[:9]) == (1, "::error::")


def test_the_default_branch_is_named_as_text_or_refused(repo):
    repo.write("ratchet.toml", '[repo]\ndefault_branch = "${{x}}"\n')
    with pytest.raises(RatchetError, match="cannot name the branch"):
        install.with_workflows(repo)
    repo.write("ratchet.toml", '[repo]\ndefault_branch = "1.10"\n')
    workflow = yaml.safe_load(install.with_workflows(repo)["plan-sync"].read_text())
    assert checkouts(workflow) == [{"ref": "1.10"}]


def test_their_commands_take_plans_to_a_release_within_their_permissions(github, workflows):
    def run(name):
        workflow = workflows[name]
        env = {"GITHUB_TOKEN": github.hub.token_of_job(workflow["permissions"])}
        ok(*shlex.split(scripts(workflow)[-1].replace("$BUMP", "minor"))[1:], env=env)
        assert 403 not in {call.status for call in github.hub.log}, name

    second = plan_text("Second", blocked_by=["0001-first"])
    github.push({"plan/0001-first.md": plan_text("First"), "plan/0002-second.md": second})
    run("plan-sync")
    worktree = github.submitted(1)
    github.reject(1)
    run("review-verdict")
    run("sweep-stale-claims")
    assert github.state(1) == "changes-requested"
    worktree.commit({"more.txt": "more\n"})
    github.submit(1)
    github.approve(1)
    github.pass_checks(1)
    for name in ("auto-merge", "unblock-dependents", "release"):
        run(name)
    assert (github.state(1), github.state(2)) == ("closed", "ready")
    assert github.backend.tags() == ["v0.1.0"]

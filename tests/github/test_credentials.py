"""Where the token, the repo and the address come from. Nothing here makes a request."""

import pytest

from ratchet.errors import RatchetError
from ratchet.github import credentials

SECRET = "s3cret-value"


@pytest.fixture
def find(repo, scratch, monkeypatch):
    """The only `gh` on PATH is logged out, until a test writes its token."""
    gh = scratch / "bin" / "gh"
    gh.parent.mkdir()
    gh.write_text(f'#!/bin/sh\necho "$@" > {scratch}/asked\ncat {scratch}/gh-token\n')
    gh.chmod(0o755)
    monkeypatch.setenv("PATH", str(gh.parent), prepend=":")
    repo.git("remote", "add", "origin", "https://github.com/acme/demo.git")

    def find(**env):
        for name, value in env.items():
            monkeypatch.setenv(name, value)
        return credentials.find(str(repo.path))

    return find


def refusal(find, **env):
    with pytest.raises(RatchetError) as raised:
        find(**env)
    assert SECRET not in str(raised.value)
    return str(raised.value)


def test_each_source_of_a_token_beats_the_one_after_it(find, repo, scratch):
    assert "There is no GitHub token" in refusal(find, GITHUB_TOKEN=" ")
    (scratch / "gh-token").write_text("from-gh\n")
    assert find().token == "from-gh"
    assert (scratch / "asked").read_text() == "auth token --hostname github.com\n"
    repo.write(".env", "GITHUB_TOKEN=\nGITHUB_PAT=saved\n")
    assert (find().token, find().source) == ("saved", "GITHUB_PAT in .env")
    assert find(GITHUB_PAT="pat").token == "pat"
    assert find(GITHUB_TOKEN=f"{SECRET}\n").token == SECRET
    assert SECRET not in repr(find())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_dot_env_is_read_as_people_save_it(find, repo, encoding):
    for text in (
        f"GITHUB_PAT={SECRET}",
        f"# café\r\nexport GITHUB_PAT = '{SECRET}'  # mine\r\n",
        f'GITHUB_PAT=old\n  GITHUB_PAT="{SECRET}"\n#GITHUB_PAT=off\nNOT_GITHUB_PAT=x',
        f"EMPTY=\rGITHUB_PAT={SECRET} # until June\r",
    ):
        repo.write(".env", text.encode(encoding))
        assert find().token == SECRET


def test_dot_env_may_be_a_folder_and_never_chooses_the_address(find, repo):
    (repo.path / ".env").mkdir()
    assert find(GITHUB_PAT=SECRET).source == "GITHUB_PAT"
    (repo.path / ".env").rmdir()
    repo.write(".env", "GITHUB_API_URL=https://elsewhere.invalid\nGITHUB_REPOSITORY=a/b\n")
    assert (find().api, find().repo) == ("https://api.github.com", "acme/demo")


@pytest.mark.parametrize("token", [f"{SECRET} x", f"{SECRET}\nx", f"“{SECRET}”"])
def test_a_mangled_token_is_refused_unshown(find, token):
    assert "GITHUB_TOKEN has a space or an odd character" in refusal(find, GITHUB_TOKEN=token)


def test_the_repo_comes_from_any_form_of_remote(find, repo):
    for url in (
        "https://github.com/acme/my.demo",
        f"https://x:{SECRET}@GitHub.com/acme/my.demo.git/",
        "git@github.com:acme/my.demo.git",
        "git@github.com-work:acme/my.demo.git",
        "ssh://git@ssh.github.com:443/acme/my.demo.git",
        "work:acme/my.demo",
    ):
        repo.git("remote", "set-url", "origin", url)
        assert find(GITHUB_TOKEN="t").repo == "acme/my.demo"
    assert find(GITHUB_REPOSITORY="other/name").repo == "other/name"
    for name in ("demo", "a/b/c", "a/..", "a/b?c", SECRET):
        assert "OWNER/NAME" in refusal(find, GITHUB_REPOSITORY=name)


def test_a_remote_elsewhere_needs_its_own_address(find, repo):
    repo.git("remote", "set-url", "origin", f"https://{SECRET}@git.example.invalid/acme/demo")
    assert "is on git.example.invalid" in refusal(find, GITHUB_TOKEN="t")
    found = find(GITHUB_API_URL="https://git.example.invalid/api/v3/")
    assert (found.api, found.repo) == ("https://git.example.invalid/api/v3", "acme/demo")
    repo.git("remote", "set-url", "origin", "/srv/demo.git")
    assert "names no GitHub repo" in refusal(find)


@pytest.mark.parametrize(
    "api",
    [
        "http://git.example.invalid",
        f"https://x:{SECRET}@git.example.invalid",
        "git.example.invalid",
        "https://git.example.invalid:port",
        "https://[",
    ],
)
def test_a_token_goes_only_to_a_plain_https_address(find, api):
    assert "GITHUB_API_URL" in refusal(find, GITHUB_TOKEN="t", GITHUB_API_URL=api)

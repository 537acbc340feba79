import pytest

from tests.support.board import new
from tests.support.run import ROOT, ok, ratchet_process, spawn

_TAB = """
PATH=$0:$PATH
eval "$(ratchet completion bash)"
COMP_WORDS=(ratchet "$@") COMP_CWORD=$#
_ratchet_completion ratchet
echo "${COMPREPLY[@]}"
"""


def tab(*words, **options):
    """What a real bash offers for the last word."""
    ran = spawn(["bash", "-c", _TAB, ROOT / "bin", *words], **options)
    if "older than 4.4" in ran.err:
        pytest.skip("this bash is too old for click's script")
    assert ran.err == ""
    return ran.out.split()


def test_bash_completes_commands_flags_statuses_and_ids(repo):
    new()
    new()
    assert tab("bo") == ["board"]
    assert tab("task", "edit", "1", "--ti") == ["--title"]
    assert tab("task", "status", "1", "bl") == ["blocked"]
    assert tab("task", "note", "T-") == ["T-0002", "T-0001"]
    assert tab("task", "new", "Title", "--after", "2") == ["T-0002"]
    assert tab("task", "restore", "") == []


def test_a_tab_creates_nothing_and_reports_nothing(repo, state, scratch):
    assert tab("task", "show", "") == []
    assert not (state / "ratchet.db").exists()
    new()
    assert tab("task", "show", "", cwd=scratch) == []


@pytest.mark.parametrize(("shell", "word"), [("zsh", "3"), ("fish", "T")])
def test_a_title_stands_beside_its_id_on_one_line(repo, shell, word):
    new("One\nplain,two\x1b")
    assert f"_RATCHET_COMPLETE={shell}_complete" in ok("completion", shell).out
    line = {"COMP_WORDS": "ratchet task show T", "COMP_CWORD": word}
    out = ratchet_process(env=line | {"_RATCHET_COMPLETE": f"{shell}_complete"}).out
    assert out.replace("\t", "\n").splitlines()[-1] == "One plain,two\\x1b"
    assert "T-0001" in out

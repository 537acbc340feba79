"""`ratchet report`, on real torque runs. The PDF is read back by the real extractor."""

import pytest
from liteparse import LiteParse

from ratchet.loops import markdown, runs
from ratchet.runtime import extras
from tests.support.run import ok, ratchet

HOSTILE = '<img src="x"/> </b> a|b [c](d) &amp; café Привет 日本語 مرحبا 🎉'
CONFIG = '[loop.defaults]\ntest_command = "! grep -rq brok[e]n ."\n'
CODE = "def read():\n    try:\n        return open('a')\n    except OSError:\n        {}\n"


@pytest.fixture(scope="module")
def _recorded():
    return {}


@pytest.fixture
def docs(repo, _recorded):
    """After a run whose first click lands and whose second is rolled back.

    The first test makes the run, and the others get a copy of its events.
    """
    if real := _recorded.get("run"):
        run = runs.start(str(repo.path), "terminal", "torque", real.name, real.settings)
        for attempt in real.attempts:
            run.record_attempt(attempt)
        run.end(real.stop_reason, **real.result)
        return repo.path / "docs"
    repo.commit({"ratchet.toml": CONFIG, "src/app.py": CODE.format("pass")})
    agent = f"""if grep -q pass src/app.py; then printf "{CODE.format("raise")}" > src/app.py
      else echo broken >> src/app.py; fi; echo '{HOSTILE}'"""
    assert ratchet("torque", "-t", "src", "-n2", "--agent-command", agent).code == 1
    _recorded["run"] = runs.latest(str(repo.path), "terminal")
    return repo.path / "docs"


def pdf_text(docs):
    parsed = LiteParse(quiet=True, ocr_enabled=False).parse(docs / "src-ratchet-report.pdf")
    return " ".join(parsed.text.split())


def test_both_reports_tell_the_run_and_keep_an_agents_words_as_words(repo, docs):
    ran = ok("report", cwd=repo.path / "src")
    assert (
        ran.out == "markdown: ../docs/src-ratchet-report.md\npdf: ../docs/src-ratchet-report.pdf\n"
    )
    (kept,) = runs.latest(str(repo.path), "terminal").kept
    before, after = kept["score_before"], kept["score_after"]
    assert after > before
    page, printed = (docs / "src-ratchet-report.md").read_text(), pdf_text(docs)
    for fact in (f"{before:g} to {after:g}", "1 of 2", kept["commit"][:7], "rolled back"):
        assert fact in page
        assert fact in printed
    assert "not known" in page  # A shell agent's cost is not $0.00.
    assert r'\<img src="x"/\> \</b\> a\|b \[c\](d) \&amp; café Привет 日本語 مرحبا 🎉' in page
    assert '<img src="x"/> </b> a|b [c](d) &amp; café' in printed
    assert "Error Handling" in printed


def test_a_long_run_that_never_ended_and_one_with_no_click(repo, docs):
    real = runs.latest(str(repo.path), "terminal")
    run = runs.start(str(repo.path), "terminal", "torque", "src", real.settings)
    ok("report")
    assert "0 of 0" in pdf_text(docs)
    wordy = {"summary": "W" * 200, "reason": "W" * 1000, "files": ["W" * 999] * 99, "cost": 0.25}
    for number in range(1, 13):
        run.record_attempt(real.attempts[1] | wordy | {"number": number})
    ok("report")
    printed = pdf_text(docs)
    assert all(fact in printed for fact in ("0 of 12", "$3.00", "Page 3"))


def test_it_replaces_only_its_own_files(docs):
    ok("report")
    ok("report")
    for file in sorted(docs.glob("*-report.*")):
        file.write_bytes(b"%PDF-1.4 mine")
        ran = ratchet("report")
        assert (ran.code, file.read_bytes()) == (1, b"%PDF-1.4 mine")
        assert f"{file} was not written by" in ran.err
        file.unlink()


def test_without_the_extra_there_is_markdown_and_one_line(docs, monkeypatch):
    monkeypatch.setitem(extras.PACKAGES, "pdf", ("not_installed",))
    ran = ok("report", "--json")
    assert ran.json == {"markdown": str(docs / "src-ratchet-report.md"), "pdf": None}
    (line,) = ran.err.splitlines()
    assert "requirements/pdf.txt" in line
    assert [file.name for file in docs.glob("*-report.*")] == ["src-ratchet-report.md"]


def test_with_no_run_it_names_the_next_step(repo):
    ran = ratchet("report")
    assert (ran.code, "`ratchet torque`" in ran.err) == (1, True)


@pytest.mark.parametrize(
    ("text", "escaped"),
    [
        ("snake_case & co, -3", "snake_case & co, -3"),
        ("_a_ *b* `c` ~d~ \\", r"\_a\_ \*b\* \`c\` \~d\~ \\"),
        ("- a\n1. b", r"\- a 1. b"),
        ("    1. a", r"1\. a"),
        ("http://a www.b", r"http\://a www\.b"),
    ],
)
def test_markdown_escapes(text, escaped):
    assert markdown.escape(text) == escaped

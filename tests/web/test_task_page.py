"""The task's page, as its server answers: what it shows, and what it refuses."""

import json

from ratchet.web import highlight
from ratchet.web.diff_files import ShownFile
from tests.support.board import held, new
from tests.support.landing import approved, gates
from tests.support.review import PAGE, attribute, in_review, numbered, verdicts
from tests.support.run import ok

VERDICT = f"{PAGE}/verdict"


def test_lines_are_numbered_and_paired():
    patch = "@@ -4,3 +4,3 @@ def f():\n a\n-b\n-c\n\\ No newline\n+B\n+@@ -1 +1 @@\n+D\n+E"
    file = ShownFile("notes.txt", "modified", patch)
    [hunk] = file.hunks
    pairs = [[line and (line.old, line.new) for line in pair] for pair in hunk.pairs]
    assert (file.added, file.removed) == (4, 2)
    assert pairs == [
        [(4, 4), (4, 4)],
        [(5, None), (None, 5)],
        [(6, None), (None, 6)],
        [(None, None), (None, 7)],
        [None, (None, 8)],
    ]


def test_colouring_keeps_each_line_whole_and_as_text():
    code = ["", 'text = """<b>', "", '</b>"""  # &amp;', "\tif x: pass", ""]
    for name in ("a.py", "a.html", "a.md", "a.unknown"):
        lines = highlight.lines(name, code)
        assert [line.striptags() for line in lines] == [" ".join(each.split()) for each in code]
        assert all(line.count("<span") == line.count("</span>") for line in lines)
    assert '<span class="k">if</span>' in highlight.lines("a.py", code)[4]


def test_renames_binaries_and_secrets_are_named_and_not_shown(repo, ui):
    repo.commit({"old.py": numbered(20)})
    work = in_review({"logo.png": b"\0\1", ".env": "TOKEN=hunter2hunter2\n"})
    work.git("mv", "old.py", "new.py")
    text = ui.get(PAGE).text
    assert "old.py → </span>new.py" in text
    assert "Binary" in text
    assert "Holds secrets" in text
    assert "hunter2" not in text


def test_only_the_tasks_own_diff_can_be_read(repo, ui):
    repo.commit({"private.txt": "not in the diff\n"})
    in_review({"big.py": numbered(5000)})
    shown = ui.get(PAGE)
    assert "value_4999" not in shown.text
    assert "value_4999" in ui.get(attribute(shown, "data-source")).text
    assert "not in the diff" not in ui.get(f"{PAGE}/file", file="private.txt").text

    _, terms, signature = attribute(shown, "data-seen").split(".")
    earlier = repo.git("rev-parse", "main~1^{tree}")
    assert "private.txt" not in ui.get(PAGE, seen=f"{earlier}.{terms}.{signature}").text


def test_an_approval_needs_the_mark_of_what_was_shown(ui):
    in_review({"a.py": "a = 1\n"})
    seen = attribute(ui.get(PAGE), "data-seen")
    assert ui.post(VERDICT, verdict="approve").status_code == 409
    ok("task", "edit", 1, "-c", "one more thing", "--why", "it was forgotten")
    refusal = ui.post(VERDICT, verdict="approve", seen=seen).json()
    assert "its checklist or its flags" in refusal["message"]
    assert verdicts() == []


def test_bad_verdicts_are_refused_in_a_sentence(ui):
    in_review({"a.py": "a = 1\n"})
    for fields, said in [
        ({"verdict": "changes"}, "blank"),
        ({"verdict": "maybe"}, "Choose a verdict"),
        ({"verdict": "changes", "comments": json.dumps([{"path": 1}])}, "cannot be read"),
    ]:
        assert said in ui.post(VERDICT, **fields).json()["message"]
    assert verdicts() == []


def test_a_task_without_work_says_what_to_do_first(ui):
    new("First")
    new("Second", "--after", 1)
    text = ui.get("/task/1").text
    assert "ratchet task claim T-0001" in text
    assert "There is no work to review yet." in text
    assert "Holds up" in text
    assert "Comes after" in ui.get("/task/2").text
    assert "has not been reviewed yet" in ui.get("/task/1", since="review").text
    assert "There is no task T-0009" in ui.get("/task/9").text


def test_a_landing_outlasts_ctrl_c(repo, ui):
    repo.commit({"GATES.md": gates("sleep 1")})
    approved({"a.txt": "a"})
    assert ui.post(f"{PAGE}/land").json()["go"] == PAGE
    ui.stop()
    assert (held()[0], (repo.path / "a.txt").read_text()) == ("done", "a")

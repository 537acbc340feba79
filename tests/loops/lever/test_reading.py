"""RATCHET.md, pairs and an agent's learnings, as they really arrive."""

import pytest

from ratchet.errors import RatchetError
from ratchet.loops.lever import brief, constraints, learnings, pairs, place

BRIEF = "# Goal\nBe café.\n\n# Lever\nThe file at my notes.md\n\n# Constraints\n- max-tokens: 9\n"
CSV = 'a,b,label\n"Café, Inc; EU",Cafe,match\nx,y,no match\nz,w,\n'
SAVES = [
    lambda text: text.encode(),
    lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    lambda text: text.encode("utf-16"),
    lambda text: text.encode("cp1252"),
    lambda text: f"My title\n\n{text}".encode(),
]


def read_brief(folder, data):
    (folder / "my notes.md").touch()
    (folder / "ratchet/default").mkdir(parents=True)
    (folder / "ratchet/default/RATCHET.md").write_bytes(data)
    return brief.read(place.find("default", "terminal"))


@pytest.mark.parametrize(
    "data",
    [save(BRIEF) for save in SAVES]
    + [BRIEF.replace("The file at my notes.md", "`.\\my notes.md`").replace("# ", "## ").encode()],
)
def test_a_brief_reads_the_same(scratch, data):
    assert read_brief(scratch, data) == brief.Brief(
        "Be café.", "my notes.md", ["max-tokens: 9"], []
    )


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("# Goal", "# Gaol", "# Goal"),
        ("# Constraints", "# Rules", "Line 8 would not be enforced"),
        ("9", "lots", "whole number"),
        ("my notes", "gone", "gone.md, is not a file"),
        ("my notes.md", "ratchet/default/RATCHET.md", "No loop may change"),
    ],
)
def test_a_faulty_brief_names_the_cause(scratch, old, new, said):
    with pytest.raises(RatchetError, match=said):
        read_brief(scratch, BRIEF.replace(old, new).encode())


@pytest.mark.parametrize(
    "data",
    [save(CSV) for save in SAVES]
    + [
        'sep=;\nSet, 1;;\nLeft;Right;Match?\n"Café, Inc; EU";Cafe;TRUE\n;;\nx;y;0\nz;w'.encode(),
        '[{"a": "Café, Inc; EU", "b": "Cafe", "match": true}, ["x", "y", 0], ["z", "w"]]'.encode(),
    ],
)
def test_pairs_read_the_same(scratch, data):
    (scratch / "pairs").write_bytes(data)
    assert pairs.read(scratch / "pairs") == [
        ("Café, Inc; EU", "Cafe", "match"), ("x", "y", "no match"), ("z", "w", None),
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ("x,y,match\nItem 1,Item 2,no\nz,w,no\n", "no header row"),
        ("Title\na,b,label\nx,y,maybe\n", "line 3 has the label"),
        ("a,b,label\nx, Inc,y,no\n", "line 2 has too many cells"),
        ('a,b\nx,y\nx,"y\nz,w\n', "line 3 has a quote that is not closed"),
        ('a,b\nx,"y\nz,w\nq,"r"\n', "line 2 has a quote"),
        ("a,b\nx\n", "line 2 has only one side"),
    ],
)
def test_faulty_pairs_name_the_cause(scratch, content, said):
    (scratch / "pairs.csv").write_text(content)
    with pytest.raises(RatchetError, match=said):
        pairs.read(scratch / "pairs.csv")


def test_learnings_are_cut_to_thirty_bullets():
    reply = "Sure!\n## What Works\n" + "- x (iteration 1)\n" * 40 + "## Tactics\n* y (iteration 2)"
    folded = learnings.from_reply(reply)
    assert folded.count("\n- ") == 30
    assert folded.endswith("## What Doesn't\n\n## Tactics\n- y (iteration 2)\n")


@pytest.mark.parametrize(
    "typed",
    [
        "**max-tokens:** 5",
        "**max-tokens**: 5",
        "**max-tokens: 5**",
        "`max-tokens`: `5`",
        "_Max tokens:_ 5",
        "[ ] max_tokens: 5",
    ],
)
def test_a_styled_constraint_is_enforced(scratch, typed):
    read = read_brief(scratch, BRIEF.replace("max-tokens: 9", typed).encode())
    assert list(map(constraints.parse, read.constraints)) == [("max-tokens", "5")]
    assert read.warnings == []


@pytest.mark.parametrize("typed", ["max-token: 5", "maxtokens: 5", "max-tokens = 5"])
def test_a_misspelt_constraint_gives_a_warning(scratch, typed):
    read = read_brief(scratch, BRIEF.replace("max-tokens: 9", f"{typed}\n- Tone: calm").encode())
    assert read.warnings == [f"`{typed}` is not enforced. Did you mean `max-tokens: …`?"]


def test_a_space_after_a_quoted_cell_is_no_fault(scratch):
    (scratch / "pairs.csv").write_text('a,b\n"x, y" ,"z" \n')
    assert pairs.read(scratch / "pairs.csv") == [("x, y", "z", None)]

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ratchet.delivery.model import Item, blockers_in, criteria_in
from ratchet.delivery.plans import wording
from ratchet.delivery.plans.front_matter import BadPlan
from ratchet.delivery.plans.plan import parse
from tests.support.delivery import plan_text

FULL = """\
---
title: Café: store users  # for now
priority: high
blocked_by: [0001-a, 0002-b]
labels: [db, "good first issue"]
estimated_lines: 400
locks: [migration, route:/x]
risk: high
stub: true
repaid_by: 0009-z
retroactive_ok: the branch was a spike
---

It costs 5 €.

## Acceptance criteria

- [ ] A user is saved

## Test notes

- Use a real database
"""


def read(text):
    return parse("0003-c", text if isinstance(text, bytes) else text.encode())


def with_line(line):
    """A plan whose fifth line is this one."""
    return f"---\ntitle: T\npriority: low\n\n{line}\n---\n## Acceptance criteria\n- [ ] x\n"


def test_every_key_is_read():
    plan, warnings = read(FULL)
    assert plan._asdict() | {"lines": None} == {
        "slug": "0003-c",
        "title": "Café: store users",
        "priority": "high",
        "body": FULL.split("---\n")[2].strip(),
        "lines": None,
        "blocked_by": ("0001-a", "0002-b"),
        "labels": ("db", "good first issue", "risk:high"),
        "locks": ("migration", "route:/x"),
        "repaid_by": "0009-z",
        "retroactive_ok": True,
        "task": None,
    }
    assert warnings == []


@pytest.mark.parametrize(
    "saved",
    [
        *(FULL.replace("\n", "\r\n").encode(name) for name in ("utf-8-sig", "utf-16", "cp1252")),
        FULL.replace("\n", "\r"),
        FULL.replace("## ", "##\u00a0").replace("- [ ] ", "-\u00a0[\u00a0] "),
        "\n\n" + FULL.replace("---\n", "--- \n").rstrip(),
        FULL.replace("priority: high", "  Priority :\u00a0HIGH"),
        FULL.replace("blocked_by: [0001-a, 0002-b]", "blocked-by:\n- 0001-a # x\n- '0002-b.md'"),
        FULL.replace("[0001-a, 0002-b]", "[\n  0001-a,\n  0002-b,\n]"),
        FULL.replace("[0001-a, 0002-b]", "0001-a,0002-b"),
        FULL.replace('"good first issue"', "\u201cgood first issue\u201d"),
        FULL.replace("Café: store users  # for now", ">\n  Café: store\n  users"),
    ],
    ids=lambda _: "",
)
def test_a_plan_reads_the_same_however_it_was_saved(saved):
    plan, warnings = read(saved)
    assert (plan._replace(lines={}), warnings) == (read(FULL)[0]._replace(lines={}), [])


@pytest.mark.parametrize(
    ("text", "line", "says"),
    [
        ("", 1, "no front matter"),
        ("\n# A heading\n", 2, "no front matter"),
        ("---\ntitle: T\n", 1, "never ends"),
        ("---\npriority: low\n---\n", 1, "no title"),
        ("---\ntitle: T\npriority: # later\n---\n", 3, "no priority"),
        (plan_text("T", priority="urgent"), 3, "high, medium or low"),
        (plan_text("x" * 257), 2, "over 256"),
        (plan_text("T") + "x" * 60_000, 7, "Split the plan"),
        (with_line("estimated_lines: 401"), 5, "Split the plan"),
        (with_line("estimated_lines: -1"), 5, "whole number"),
        (with_line("estimated_lines: 1.5"), 5, "whole number"),
        (with_line("risk: low"), 5, "normal or high"),
        (with_line("risk:\n- high"), 5, "one value"),
        (with_line("stub: maybe"), 5, "true or false"),
        (with_line("stub: true"), 5, "needs repaid_by"),
        (with_line("repaid_by: 0003-c\nstub: true"), 5, "repay itself"),
        (with_line("blocked_by: [0001-a"), 5, "brackets"),
        (with_line("blocked_by: [0001-a; 0002-b]"), 5, "not a slug"),
        (with_line("labels: [State:Ready]"), 5, "sets the label"),
        (with_line(f"labels: [{'x' * 51}]"), 5, "over 50"),
        (with_line("title: Again"), 5, "line 2 too"),
        (with_line("Some prose"), 5, "not `key: value`"),
        (with_line("locks: [a\0]"), 5, "NUL"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_an_error_names_its_line(text, line, says):
    with pytest.raises(BadPlan, match=says) as raised:
        read(text)
    assert raised.value.line == line


@pytest.mark.parametrize(
    ("text", "says"),
    [
        (plan_text("T", blockedby="[a]"), ":6: blockedby is ignored. Did you mean blocked_by?"),
        (with_line(""), ":1: There is no estimated_lines"),
        (plan_text("T", repaid_by="0009-z"), ":6: repaid_by is ignored"),
        (plan_text("Fix #12 at last"), ":2: '#12 at last' is read as a comment"),
        (plan_text("T", criteria=()), ":7: There are no criteria"),
        (plan_text("T") + "- [] typed in haste\n", ":13: This box is no criterion"),
        (plan_text("T") + "## Test notes\n- [ ] astray\n", ":14: This box is no criterion"),
        (plan_text("T") + "Blocked by #1\n", ":13: Only sync writes"),
    ],
    ids=lambda value: value[:20],
)
def test_a_doubt_is_a_warning(text, says):
    [warning] = read(text)[1]
    assert warning.startswith(f"plan/0003-c.md{says}")


@pytest.mark.parametrize(
    ("typed", "title"),
    [
        ("Don't port C#  # it's hard", "Don't port C#"),
        ("'It''s #1'", "It's #1"),
        ('"Fast" or "slow"', '"Fast" or "slow"'),
        ("[API] Add paging", "[API] Add paging"),
    ],
)
def test_a_title_is_taken_as_typed(typed, title):
    assert read(plan_text(typed))[0].title == title


WORD = st.text("ab1é#:,[]'\"\\-", min_size=1, max_size=6)
LINES = st.sampled_from(
    [
        "Blocked by #7",
        " Blocked by #7 ",
        "<!-- plan-id: other -->",
        "Repaid by #7",
        "---",
        "```",
        "",
    ]
)


def quoted(value):
    return '"' + value.replace("\\", "\\\\").replace('"', '\\"') + '"'


@given(
    st.lists(WORD, min_size=1, max_size=4).map(" ".join),
    st.lists(WORD, max_size=3),
    st.lists(LINES, max_size=5),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    st.sampled_from(["\n", "\r\n", " # note\r\n"]),
)
def test_what_is_written_is_read_and_no_body_poses_as_syncs(title, locks, body, encoding, end):
    keys = ["priority: low", f"title: {quoted(title)}", f"locks: [{', '.join(map(quoted, locks))}]"]
    rest = "\n".join([*body, "## Acceptance criteria", "- [ ] é", "", *body])
    plan, _ = read(f"---\n{end.join(keys)}{end}---\n{rest}".encode(encoding))
    assert (plan.title, plan.locks) == (title, tuple(locks))
    compiled = wording.for_plan(plan, {}).body
    assert (blockers_in(compiled), criteria_in(compiled)) == ((), ["é"])
    assert Item(1, "#1", "", compiled, "low", (), None).slug == "0003-c"
    assert Item(1, "#1", "", plan.body, "low", (), None).slug is None


@settings(max_examples=200)
@given(st.integers(0, 260), st.integers(0, 30), st.text(" \n:#[]\"'-\\,>\0\u2028a", max_size=6))
def test_a_damaged_file_is_a_plan_or_an_error_on_one_of_its_lines(at, cut, noise):
    text = FULL[:at] + noise + FULL[at + cut :]
    try:
        plan, _ = read(text)
    except BadPlan as error:
        line = error.line
    else:
        line = plan.lines["title"]
        assert plan.title.strip()
    assert 1 <= line <= text.count("\n") + 1


@pytest.mark.parametrize(
    ("section", "criteria"),
    [
        ("- [ ] A user\n  is saved\n- [x] b", ["A user is saved", "b"]),
        ("- [ ] A user\nis saved", ["A user is saved"]),
        ("- [ ] a\n- plain\n  and wrapped", ["a", "plain and wrapped"]),
        ("1. [ ] a\n2. [ ] b\n   - [ ] c", ["a", "b", "c"]),
        ("- [ ] a\n\n```sh\n# comment\n- x\n```\n- [ ] b", ["a", "b"]),
        ("- [ ] a\n## Notes\n- no\n## Acceptance criteria, later\n- [ ] b", ["a", "b"]),
        ("\u2022 [ ] a\n\nProse.", ["a"]),
    ],
)
def test_criteria_are_read_whole(section, criteria):
    head = "---\ntitle: T\npriority: low\nestimated_lines: 1\n---\n\n## Acceptance criteria\n"
    plan, warnings = read(head + section)
    assert (criteria_in(plan.body), warnings) == (criteria, [])

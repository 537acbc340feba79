"""The parser, against two others: tree-sitter-bash, and `bash -n`, which executes nothing."""

import subprocess

import pytest
import tree_sitter
import tree_sitter_bash
from hypothesis import given, settings
from hypothesis import strategies as st

from ratchet.shell.parser import DECLARERS, Parser
from ratchet.shell.syntax import Parameter, Substitution, literal
from tests.support.world import load_cases

TREE_SITTER = tree_sitter.Parser(tree_sitter.Language(tree_sitter_bash.language()))
COMMANDS = [case.input["command"] for case in load_cases() if case.tool == "Bash"]
# Tree-sitter gives these nodes of their own, or reads them as programs where Bash has keywords.
NOT_COMPARED = {*DECLARERS, "unset", "[", "time", "coproc", None}


def our_programs(script):
    for pipeline in script:
        for command in pipeline.commands:
            if command.kind == "simple" and command.words:
                yield literal(command.words[0])
            values = [word for _, words, _ in command.assignments for word in words]
            for word in [*command.words, *values, *(r.target for r in command.redirects)]:
                yield from _in_word(word)
            for body in command.bodies:
                yield from our_programs(body)


def _in_word(word):
    for part in word:
        if isinstance(part, Substitution):
            yield from our_programs(part.script)
        elif isinstance(part, Parameter):
            yield from _in_word(part.operand)


def their_programs(node):
    if node.type == "command_name" and node.children[0].type == "word":
        yield None if b"\\" in node.text else node.text.decode()
    for child in node.children:
        yield from their_programs(child)


def assert_same_programs(text):
    theirs = sorted(set(their_programs(TREE_SITTER.parse(text.encode()).root_node)) - NOT_COMPARED)
    assert sorted(set(our_programs(Parser(text).script())) - NOT_COMPARED) == theirs, text


def is_well_formed(text):
    parser = Parser(text)
    parser.script()
    return parser.well_formed


def bash_accepts(text):
    checked = subprocess.run(
        ["bash", "-O", "extglob", "-n"], input=text.encode(), capture_output=True
    )
    return checked.returncode == 0


def tree_sitter_can_read(text):
    """It does not look for backticks in a heredoc, and takes `time` for a program."""
    is_blind = ("<<" in text and "`" in text) or "time " in text or "coproc " in text
    return not is_blind and not TREE_SITTER.parse(text.encode()).root_node.has_error


def test_the_cases_hold_the_programs_that_tree_sitter_finds():
    readable = [text for text in COMMANDS if tree_sitter_can_read(text)]
    assert len(readable) > 0.9 * len(COMMANDS)
    for text in readable:
        assert_same_programs(text)


@pytest.mark.slow
def test_the_cases_are_well_formed_exactly_when_bash_says_so():
    assert [text for text in COMMANDS if is_well_formed(text) != bash_accepts(text)] == []


SHAPES = [
    "A && B", "A || B", "A; B", "A\nB", "A | B", "( A )", "{ A; }", "if A; then B; fi",
    "if x; then A; elif y; then z; else B; fi", "while A; do B; done", "until A; do B; done",
    "for i in 1 2; do A; done", "case $v in a|b) A;; *) B;; esac", 'show "$( A )"', "v=$( A )",
    "diff <( A ) <( B )", 'show "${v:-$( A )}"', "{ f() { A; }; }", "{ A; } > out 2>&1",
    "[[ -n $( A ) && a < b ]]", "{ cat <<'E'\nnot; run\nE\nA; }", "{ # not run\nA; }",
]  # fmt: skip
SIMPLE = st.builds(
    "p{} {}".format,
    st.integers(0, 99),
    st.sampled_from(
        ["a", "'b; c'", '"d | e"', "f\\;g", "x#y", "$v", "done", "'$(no)'", "$((1+2))"]
    ),
)
SCRIPTS = st.recursive(
    SIMPLE,
    lambda inner: st.builds(
        lambda shape, a, b: shape.translate({ord("A"): a, ord("B"): b}),
        st.sampled_from(SHAPES),
        inner,
        inner,
    ),
    max_leaves=8,
)


@settings(max_examples=250)
@given(SCRIPTS)
def test_generated_scripts_are_read_as_the_others_read_them(text):
    assert bash_accepts(text)
    assert is_well_formed(text)
    if tree_sitter_can_read(text):
        assert_same_programs(text)


@pytest.mark.parametrize(
    "text",
    ["a 'b", 'a "b', "a $(b", "a &&", "a | ", "if a; then b", "fi", "a )", "( )", "a > ", "; a",
     "for i in 1; a; done", "case a in b) c", "{ a }", "a (b)", "a ;; b", "while a; do done"],
)  # fmt: skip
def test_broken_syntax_is_noticed(text):
    assert not bash_accepts(text)
    assert not is_well_formed(text)

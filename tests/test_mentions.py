"""What the manuals, the plugin's prompts and the help tell people to run must exist."""

import click
import pytest

from ratchet import cli
from tests.support import mentions
from tests.support.run import ROOT, ok

PAGES = [
    *sorted(ROOT.glob("*.md")),
    *(
        page
        for folder in ("docs", "skills", "commands", "agents", "benchmarks")
        for page in sorted((ROOT / folder).rglob("*.md"))
    ),
]
COMMANDS = mentions.all_commands()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_a_page_names_only_real_commands_and_flags(page):
    calls = mentions.in_markdown(page.read_text(encoding="utf-8"))
    assert {call: problem for call in calls if (problem := mentions.problem(call))} == {}


@pytest.mark.parametrize(
    ("markdown", "problem"),
    [
        ("Run `ratchet instal link`.", "`ratchet` has no command instal"),
        ("```sh\nbin/ratchet install lnk\n```", "`install` has no command lnk"),
        ("```\n$ ratchet init --forse\nratchet says no\n```", "`init` has no flag --forse"),
        ('!`"${CLAUDE_PLUGIN_ROOT}/bin/ratchet" init [--nope]`', "`init` has no flag --nope"),
        ("`ratchet init [DIR] [--force] | grep --color x`", None),
        ("`ratchet --session S install …`", None),
    ],
)
def test_the_check_itself_finds_mistakes(markdown, problem):
    assert [mentions.problem(call) for call in mentions.in_markdown(markdown)] == [problem]


@pytest.mark.parametrize("path", COMMANDS, ids=" ".join)
def test_the_help_of_a_command_has_an_example_that_parses(path):
    example = ok(*path, "--help").out.partition("\nExample:\n")[2]
    calls = [mentions.words(call) for call in mentions.in_markdown(f"```\n{example}```")]
    assert any(tuple(words[: len(path)]) == path for words in calls)
    for words in calls:
        command, context = cli.root, None
        while isinstance(command, click.Group) and words and not words[0].startswith("-"):
            context = click.Context(command, context)
            _, command, words = command.resolve_command(context, words)
        command.make_context(command.name, words, context)


def test_the_main_help_fits_on_one_screen():
    lines = ok("--help").out.splitlines()
    assert len(lines) <= 40
    assert max(map(len, lines)) <= 100


@pytest.mark.parametrize("group", ["guardrails", "session", "deliver", "herd"])
def test_a_groups_help_cuts_no_summary_short(group):
    assert "..." not in ok(group, "--help").out.partition("\nCommands:\n")[2]

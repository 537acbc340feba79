"""A command whose arguments are prose, which may well begin with a dash: `- ported the lexer`."""

from itertools import islice

import click

from ratchet.cli.base import Command


class TextCommand(Command):
    """An argument with a space in its name is text. A misspelt flag is still an error."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        valued = {
            name
            for param in self.params
            if isinstance(param, click.Option) and not param.is_flag
            for name in param.opts
        }
        options: list[str] = []
        texts: list[str] = []
        rest = iter(args)
        for arg in rest:
            if arg == "--":
                texts += rest
            elif arg in valued:
                options += [arg, *islice(rest, 1)]
            elif arg[:2] in valued or _could_be_option(arg):
                options.append(arg)
            else:
                texts.append(arg)
        if any(text.startswith("-") and text != "-" for text in texts):
            args = [*options, "--", *texts]
        return super().parse_args(ctx, args)


def _could_be_option(arg: str) -> bool:
    return arg.startswith("-") and arg != "-" and len(arg.partition("=")[0].split()) == 1

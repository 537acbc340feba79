"""The type of an option that takes dollars or seconds."""

import math
from typing import Any

import click


class Amount(click.ParamType[float]):
    name = "number"

    def convert(
        self, value: Any, param: click.Parameter | None, ctx: click.Context | None
    ) -> float:
        number = click.FLOAT.convert(value, param, ctx)
        if not (math.isfinite(number) and number > 0):
            self.fail(f"{value} is not a number above 0.", param, ctx)
        return number

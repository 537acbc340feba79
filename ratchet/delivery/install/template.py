"""The files in `templates/`. A blank is `%{name}`, which neither a shell nor a workflow uses."""

import re
from pathlib import Path

from ratchet.files import text

_FOLDER = Path(__file__).with_name("templates")


def filled(name: str, **values: str) -> str:
    source = text.decode((_FOLDER / name).read_bytes())
    return re.sub(r"%\{(\w+)\}", lambda blank: values[blank[1]], source)

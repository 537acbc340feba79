"""The loops' settings: the repo's `[loop]`, over `.ratchet.yml`, over the machine's `[loop]`."""

import difflib
import glob
import os
import posixpath
import re
from collections.abc import Iterator, Mapping
from typing import Annotated, Any, Literal, get_args

import msgspec
from msgspec import Meta, Struct, field
from msgspec import inspect as shapes

from ratchet import config, home, worker
from ratchet.config.reader import loop_table
from ratchet.errors import CannotStart
from ratchet.files import text
from ratchet.vcs import checkout

YAML_NAME = ".ratchet.yml"

Agent = Literal["claude-code", "codex", "shell", "api"]
Focus = Literal["security", "performance", "quality", "errors", "types"]
Rule = Literal["no-modify", "no-delete", "preserve-pattern"]
_Text = Annotated[str, Meta(min_length=1)]
_MISSPELT = 0.8


class Target(Struct, frozen=True):
    name: _Text
    path: _Text
    description: str = ""


class Boundary(Struct, frozen=True):
    path: _Text
    rule: Rule
    reason: str = ""


class Defaults(Struct, frozen=True):
    clicks: Annotated[int, Meta(ge=1)] = 7
    test_command: str | None = None
    auto_commit: bool = True
    harden_mode: bool = False


class Swarm(Struct, frozen=True):
    enabled: bool = False
    parallel: bool = True
    agent_count: Annotated[int, Meta(ge=1, le=5)] = 3
    specializations: Annotated[tuple[Focus, ...], Meta(min_length=1)] = (
        "security",
        "quality",
        "errors",
    )


class Settings(Struct, frozen=True):
    agent: Agent = "shell"
    agent_command: str | None = None
    model: str | None = None
    setup: str = ""
    lever_dir: str = "ratchet"
    defaults: Defaults = field(default_factory=Defaults)
    swarm: Swarm = field(default_factory=Swarm)
    targets: tuple[Target, ...] = ()
    boundaries: tuple[Boundary, ...] = ()

    def under(self, flags: Mapping[str, Any]) -> "Settings":
        """With a command's `agent`, `agent_command` and `model`, where they are given."""
        implied = {"agent": "shell"} if flags["agent_command"] else {}
        given = {key: flags[key] for key in ("agent", "agent_command", "model") if flags[key]}
        return msgspec.structs.replace(self, **implied | given)

    def choose_worker(self, *, single_file: bool) -> worker.Worker:
        return worker.choose(
            self.agent, command=self.agent_command, model=self.model, single_file=single_file
        )


AGENTS: tuple[str, ...] = get_args(Agent)


def load(root: str) -> Settings:
    """`root` needs neither git nor a config file. A fault stops the run: it may be a boundary's."""
    reader = _Reader(root)
    if reader.errors:
        raise CannotStart(reader.errors[0])
    return msgspec.convert(reader.merged, Settings, strict=False)


def faults(root: str) -> tuple[list[str], list[str]]:
    """The errors and the warnings."""
    reader = _Reader(root)
    return reader.errors, reader.warnings


class _Reader:
    def __init__(self, root: str) -> None:
        self.errors: list[str] = []
        self.warnings: list[str] = []
        self.merged: dict[str, Any] = {}
        found = checkout.find(root)
        self._roots = (found.root, found.main) if found else (os.path.abspath(root),) * 2
        for where, table in self._tables():
            self._add(where, table)

    def _tables(self) -> Iterator[tuple[str, object]]:
        root, main = self._roots
        yield self._toml(home.path("config.toml"))
        yield self._yaml(os.path.join(root, YAML_NAME))
        yield self._toml(os.path.join(main, checkout.CONFIG_NAME))

    def _toml(self, path: str) -> tuple[str, object]:
        table, errors = loop_table(path)
        self.errors += errors
        return f"{path}: [loop]", table

    def _yaml(self, path: str) -> tuple[str, object]:
        try:
            return f"{path}:", _parse_yaml(text.decode(config.read_bytes(path))) or {}
        except (FileNotFoundError, NotADirectoryError):
            pass
        except OSError as error:
            self.errors.append(f"{path}: cannot be read ({error.strerror}). Fix or remove it.")
        except ValueError as error:
            self.errors.append(f"{path}: invalid YAML: {error}")
        return path, {}

    def _add(self, where: str, table: object) -> None:
        if not isinstance(table, dict):
            self.errors.append(f"{where} holds no settings. Write keys, such as `agent`, in it.")
            return
        before = len(self.errors)
        values = self._tidy(where, "", table, shapes.type_info(Settings))
        if len(self.errors) > before:
            return
        try:
            msgspec.convert(values, Settings, strict=False)
        except msgspec.ValidationError as error:
            problem, _, key = str(error).partition(" - at `$.")
            self.errors.append(f"{where} `{key} is wrong: {problem}. Fix that value.")
            return
        for key, value in values.items():
            is_table = isinstance(value, dict)
            self.merged[key] = self.merged.get(key, {}) | value if is_table else value

    def _tidy(self, where: str, key: str, value: Any, shape: shapes.Type) -> Any:
        """The value without what is blank or unknown. Wrong names and choices are noted."""
        if isinstance(shape, shapes.StructType) and isinstance(value, dict):
            known = {each.name: each.type for each in shape.fields}
            tidied = {}
            for name, item in value.items():
                inner = f"{key}.{name}".lstrip(".")
                if name not in known:
                    self._unknown(where, inner, str(name), list(known))
                elif item is not None and item != "":
                    tidied[name] = self._tidy(where, inner, item, known[name])
            return tidied
        if isinstance(shape, shapes.VarTupleType):
            items = enumerate(value if isinstance(value, list) else [value])
            return [self._tidy(where, f"{key}[{n}]", item, shape.item_type) for n, item in items]
        if isinstance(shape, shapes.LiteralType) and value not in shape.values:
            choices = ", ".join(map(str, shape.values))
            self.errors.append(f"{where} `{key}` cannot be {value!r}. Make it one of {choices}.")
        if isinstance(value, str) and "\0" in value:
            self.errors.append(f"{where} `{key}` holds a NUL character. Remove it.")
        if isinstance(value, str) and key.endswith((".path", "lever_dir")):
            value = value.replace("\\", "/")  # Written on Windows, compared with git's paths.
            if key.startswith("boundaries") and "\0" not in value:
                return self._within_repo(where, key, value)
        return value

    def _within_repo(self, where: str, key: str, written: str) -> str:
        """A boundary as git's paths can match it. A leading slash ties it to the repo's root."""
        path = posixpath.normpath(os.path.expanduser(written))
        if not re.match(r"/|[A-Za-z]:/|\.\.(?:/|$)", path):
            return path
        for root in self._roots:
            whole = os.path.join(root, path)
            for spelling in (os.path.normpath(whole), os.path.realpath(whole)):
                inner = os.path.relpath(spelling, root).replace(os.sep, "/")
                if inner.partition("/")[0] != ".." and ":" not in inner[:2]:
                    return f"/{inner}"
        root, inner = self._roots[0], path.lstrip("/")
        is_there = os.path.lexists(os.path.join(root, inner)) or glob.glob(inner, root_dir=root)
        if not (path.startswith("/") and is_there):
            self.errors.append(
                f"{where} `{key}` is outside the repo: {written}. Write it from the repo's root."
            )
        return path

    def _unknown(self, where: str, key: str, name: str, known: list[str]) -> None:
        # A misspelt `boundaries` would silently protect nothing. Another tool's key does no harm.
        if like := difflib.get_close_matches(name.lower(), known, n=1, cutoff=_MISSPELT):
            self.errors.append(f"{where} unknown key `{key}`. Did you mean `{like[0]}`?")
        else:
            line = f"{where} unknown key `{key}` is ignored. The keys are {', '.join(known)}."
            self.warnings.append(text.one_line(line))


def _parse_yaml(source: str) -> object:
    import yaml

    class Loader(yaml.SafeLoader):
        def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> Any:
            # PyYAML keeps the last, and the first list of boundaries would be lost.
            names = [key.value for key, _ in node.value]
            if twice := [name for name in names if names.count(name) > 1]:
                raise ValueError(f"`{twice[0]}` is set twice. Join the two.")
            return super().construct_mapping(node, deep)

    try:
        # Text pasted from a web page is indented with no-break spaces.
        return yaml.load(source.replace("\xa0", " "), Loader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        if "'\\t'" in str(error.problem):
            raise ValueError(f"line {line} holds a tab. Indent with spaces.") from None
        raise ValueError(f"{error.problem} at line {line}. Fix that line.") from None
    except (yaml.YAMLError, RecursionError) as error:
        raise ValueError(f"{text.one_line(str(error), 200)}. Fix that.") from None

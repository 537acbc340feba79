"""Parse and check the config files. Whatever is wrong is named, and all the rest stays in force."""

import os
import re
import tomllib
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

from ratchet import fast_startup, home, runtime
from ratchet.config import rules
from ratchet.config.schema import BUILT_IN_RULES, CHOICES, SETTINGS, conform
from ratchet.files import syntax_hints, text
from ratchet.vcs.checkout import CONFIG_NAME

Table = dict[str, Any]
ReadBytes = Callable[[str], bytes]

_SECTIONS = sorted({key.partition(".")[0] for key in SETTINGS} | {"loop"})
_TABLE_START = re.compile(r"^(?=[ \t]*\[\[?[\w. ]+\]\]?[ \t]*(?:#.*)?$)", re.MULTILINE)


class Problem(NamedTuple):
    """Something wrong in a config file. `key` is its dotted key, or empty for the whole file."""

    key: str
    message: str


def read_all(repo: str | None, read_bytes: ReadBytes) -> Table:
    """Return all that `Config` needs, as plain data. The repo's file overrides the machine's."""
    reader = _ConfigReader(read_bytes)
    reader.add_config(home.path("config.toml"), "machine")
    machine_rules = reader.rules_in_force()
    if repo is not None:
        reader.add_config(os.path.join(repo, CONFIG_NAME), "repo")
    reader.check_off_list()
    in_force = reader.rules_in_force()
    overridden = [name for name, rule in machine_rules.items() if rule != in_force.get(name)]
    return {
        "settings": _by_section(reader.settings),
        "given": reader.given,
        "rules": [entry for rule in reader.rules.values() for entry in _entries(rule)],
        "override_notice": _override_notice(overridden),
        "errors": [(key, text.one_line(message)) for key, message in reader.errors],
        "warnings": [(key, text.one_line(message)) for key, message in reader.warnings],
        "files": reader.files,
        "complete": reader.complete,
    }


def read_and_cache(repo: str | None, read_bytes: ReadBytes, name: str, code: object) -> Table:
    """Read the config, and cache it under `name` with the stamp of the code that read it."""
    data = read_all(repo, read_bytes)
    if data["complete"]:
        with suppress(OSError):  # An unwritable cache only costs time.
            home.write("cache", "config", name, data=fast_startup.freeze(data | {"code": code}))
    return data


def read_table(path: str, name: str, read_bytes: ReadBytes) -> tuple[object, list[str]]:
    """Return one unchecked table of a config file, and any errors in reading the file."""
    reader = _ConfigReader(read_bytes)
    table = reader.parse(path, optional=True).get(name, {})
    return table, [problem.message for problem in reader.errors]


class _ConfigReader:
    """Collects the settings, rules and problems of the config files, one file after another."""

    def __init__(self, read_bytes: ReadBytes) -> None:
        self._read_bytes = read_bytes
        self.settings = dict(SETTINGS)
        self.given: list[str] = []
        self.rules: dict[str, Table] = {}
        self.errors: list[Problem] = []
        self.warnings: list[Problem] = []
        self.files: dict[str, str] = {}
        self.complete = True
        self._turned_off: dict[str, str] = {}
        self._rule_files: list[str] = []

    def read(self, path: str) -> bytes | OSError:
        try:
            data = self._read_bytes(path)
        except OSError as error:
            self.files[path] = str(error.strerror)
            return error
        self.files[path] = fast_startup.fingerprint(data)
        return data

    def add_config(self, path: str, source: str) -> None:
        """Add one config file's settings and rules, over those of the files read before it."""
        document = self.parse(path, optional=True)
        guardrails = document.get("guardrails")
        inline = []
        if isinstance(guardrails, dict):
            inline = guardrails.pop("rules", [])
        # A repo that was only cloned must not get to run a command.
        if source == "repo" and document.pop("notify", None) is not None:
            message = f"{path}: [notify] is ignored here. Move it to {home.path('config.toml')}."
            self.warnings.append(Problem("notify.command", message))
        values = self._values(path, document)
        self.given += values
        for name in values.pop("guardrails.extra", []):
            folder = os.path.dirname(path)
            self._add_rule_file(os.path.join(folder, os.path.expanduser(name)), source)
        self._add_rules(path, inline, source, inline=True)
        self._turned_off |= dict.fromkeys(values.pop("guardrails.off", []), path)
        self.settings |= values | {
            "guardrails.off": list(self._turned_off),
            "guardrails.extra": self._rule_files,
        }

    def rules_in_force(self) -> dict[str, list[Table]]:
        """Return what each rule that is on says, leaving out where it was written."""
        origin = {"source": "", "file": ""}
        return {
            name: [entry | origin for entry in _entries(dict(rule))]
            for name, rule in self.rules.items()
            if name not in self._turned_off
        }

    def check_off_list(self) -> None:
        known = [*BUILT_IN_RULES, *self.rules]
        for rule_id, path in self._turned_off.items():
            if rule_id not in known:
                self._warn_unknown(path, "rule id", rule_id, known)

    def _values(self, path: str, document: Table) -> Table:
        values: Table = {}
        for section, table in document.items():
            if section == "rules":
                self._error(
                    "rules",
                    f"{path}: [[rules]] belongs in a rule file. Write [[guardrails.rules]] here, "
                    "or name the file in [guardrails] extra.",
                )
            elif not isinstance(table, dict):
                self._warn_unknown(path, "key", section, list(SETTINGS))
            elif section not in _SECTIONS:
                self._warn_unknown(path, "section", section, _SECTIONS)
            elif section != "loop":  # See `config.loop_table`.
                values |= self._section(path, section, table)
        return values

    def _section(self, path: str, section: str, table: Table) -> Table:
        values = {}
        for name, value in table.items():
            key = f"{section}.{name}"
            if key not in SETTINGS:
                self._warn_unknown(path, "key", key, [*SETTINGS, "guardrails.rules"])
                continue
            if key in CHOICES and value not in CHOICES[key]:
                choices = " or ".join(f'"{choice}"' for choice in CHOICES[key])
                self._error(key, f"{path}: {key} is ignored. Make it {choices}.")
                continue
            try:
                values[key] = conform(value, SETTINGS[key])
            except ValueError as expected:
                self._error(key, f"{path}: {key} is ignored. Make it {expected}.")
        return values

    def _add_rule_file(self, path: str, source: str) -> None:
        if "\\" in path and not os.path.exists(path):
            path = path.replace("\\", "/")  # Written on Windows, read elsewhere.
        self._rule_files.append(os.path.realpath(path))
        document = self.parse(path, optional=False)
        for key in document.keys() - {"rules"}:
            self._warn_unknown(path, "key", key, ["rules"])
        self._add_rules(path, document.get("rules", []), source, inline=False)

    def _add_rules(self, path: str, tables: object, source: str, *, inline: bool) -> None:
        if not isinstance(tables, list):
            tables = [tables]
        seen = set()
        for number, table in enumerate(tables, 1):
            label = f"{path}: rule {rules.label(table, number)}"
            for key, known in rules.unknown_keys(table, inline=inline):
                self._warn_unknown(label, "key", key, known)
            try:
                rule = rules.build(table, inline=inline)
            except rules.BadRule as error:
                self._error("guardrails.rules", f"{label} is off: {error}")
                continue
            lookalike = rules.lookalike_warning(rule)
            if lookalike:
                self.warnings.append(Problem("guardrails.rules", f"{label}: {lookalike}"))
            if rule["id"] in seen and rule["kind"] == self.rules[rule["id"]]["kind"] == "program":
                further = self.rules[rule["id"]].setdefault("further", [])
                further.append(rule | {"source": source, "file": path})
                continue
            if rule["id"] in seen:
                message = f"{label} replaces one above it. Give each its own id."
                self.warnings.append(Problem("guardrails.rules", message))
            seen.add(rule["id"])
            self.complete &= rule.pop("checked")
            self.rules[rule["id"]] = rule | {"source": source, "file": path}

    def parse(self, path: str, *, optional: bool) -> Table:
        """Return a TOML file's table. For a broken file, note the error and salvage its rules."""
        # Config files are optional, and a rule file is there only because `extra` names it.
        key = "" if optional else "guardrails.extra"
        data = self.read(path)
        if isinstance(data, OSError):
            if not (optional and isinstance(data, FileNotFoundError | NotADirectoryError)):
                self._error(
                    key,
                    f"{path}: cannot be read ({data.strerror}). Create the file, or fix its name.",
                )
            return {}
        source = self._text(key, path, data)
        try:
            return tomllib.loads(source)
        except (ValueError, RecursionError) as error:
            last_line = f"at line {source.rstrip().count(chr(10)) + 1}"
            reason = str(error).replace("at end of document", last_line)
            advice = syntax_hints.advice(source, tomllib.loads)
            self._error(key, f"{path}: invalid TOML: {reason}. {advice}")
            return _salvage_rules(source)

    def _text(self, key: str, path: str, data: bytes) -> str:
        """Return a file's text. One that cannot be read exactly still gives its UTF-8 rules."""
        problem = text.mixed_encodings(data)
        if not problem and not text.is_utf8(data) and not runtime.activate():
            self.complete = False
            problem = "only UTF-8 can be read until ratchet is set up. Save the file as UTF-8."
        if problem:
            self._error(key, f"{path}: {problem}")
            return text.normalized(data.decode(errors="replace"))
        return text.decode(data)

    def _warn_unknown(self, where: str, what: str, name: str, known: list[str]) -> None:
        message = f"{where}: unknown {what} `{name}`. Did you mean `{text.nearest(name, known)}`?"
        self.warnings.append(Problem(name, message))

    def _error(self, key: str, message: str) -> None:
        self.errors.append(Problem(key, message))


def _override_notice(names: list[str]) -> str:
    if not names:
        return ""
    listed = text.one_line(", ".join(names), 1000)
    return f"This repo turns off or replaces these machine-wide rules: {listed}."


def _by_section(settings: Table) -> dict[str, Table]:
    sections: dict[str, Table] = {}
    for key, value in settings.items():
        section, _, name = key.partition(".")
        sections.setdefault(section, {})[name] = value
    return sections


def _entries(rule: Table) -> list[Table]:
    """Return a rule, and the further program rules that share its id in its file."""
    return [rule, *rule.pop("further", [])]


def _salvage_rules(source: str) -> Table:
    """Return the rules that still parse in a broken file, and nothing that loosens the guard."""
    found: Table = {}
    for block in _TABLE_START.split(source):
        document = _loads(block)
        if isinstance(document.get("rules"), list):
            found.setdefault("rules", []).extend(document["rules"])
        if not document and block.lstrip().startswith("[guardrails]"):
            extra = [line for line in block.splitlines() if line.lstrip().startswith("extra")]
            document = {"guardrails": _loads("\n".join(extra))}
        guardrails = document.get("guardrails")
        if isinstance(guardrails, dict):
            kept = found.setdefault("guardrails", {"rules": []})
            if isinstance(guardrails.get("rules"), list):
                kept["rules"] += guardrails["rules"]
            if "extra" in guardrails:
                kept["extra"] = guardrails["extra"]
    return found


def _loads(source: str) -> Table:
    try:
        return tomllib.loads(source)
    except (ValueError, RecursionError):
        return {}

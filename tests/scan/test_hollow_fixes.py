"""Changes that look like fixes, and earn nothing."""

import pytest

from ratchet import scan
from ratchet.scan import facts

TS = {"a.ts": "export const a = 1;\n", "tsconfig.json": '{"compilerOptions": {"strict": true}}'}
PY = {"a.py": "a = 1\n", "mypy.ini": "[mypy]\nstrict = true\n"}
PHP = {"a.php": "<?php $a = 1;\n", "phpstan.neon": "parameters:\n  level: max\n"}
TSC = {"package.json": '{"scripts": {"typecheck": "tsc --noEmit"}}'}
CI = ".github/workflows/ci.yml"


@pytest.mark.parametrize(
    ("files", "earned"),
    [
        (TS, 0),
        (TS | {"package.json": '{"scripts": {"a": "echo tsc"}, "dependencies": {"tsc": "1"}}'}, 0),
        (TS | TSC, 7),
        (TS | TSC | {"tsconfig.json": "{}", "tsconfig.spare.json": TS["tsconfig.json"]}, 3),
        (PY | {CI: "- run: pip install mypy\n# - run: mypy .\n"}, 0),
        (PY | {"pyproject.toml": '[dependency-groups]\ndev = ["mypy"]\n'}, 0),
        (PY | {CI: "- run: uv run mypy .\n"}, 7),
        (PY | {"pyproject.toml": '[tool.poe.tasks]\ntypes = "mypy ."\n'}, 7),
        (PHP, 0),
        (PHP | {"Makefile": "types:\n\tvendor/bin/phpstan analyse\n"}, 7),
    ],
)
def test_a_checkers_settings_count_only_if_something_runs_it(repo, files, earned):
    repo.commit(files)
    assert scan.run(".").check("strict config").points == earned


@pytest.mark.parametrize(
    ("path", "text", "earned"),
    [
        ("a.js", "const logger = { error() {} };\nlogger.error(e);", 0),
        ("a.js", 'import logger from "./logger";\nlogger.error(e);', 0),
        ("a.js", 'const logger = require("pino")();\nlogger.error(e);', 4),
        ("a.py", "import logging\nlogging.info('started')", 0),
        ("a.py", "import logging\nclass L:\n    def error(self, e): pass\nlog.error(e)", 0),
        ("a.py", "import logging\nlogging.error(e)", 4),
        ("a.go", 'import "log"\nfunc f() { if err != nil { log.Printf("%v", err) } }', 4),
    ],
)
def test_a_logger_counts_if_it_is_real_and_logs_a_failure(repo, path, text, earned):
    repo.commit({path: text})
    assert scan.run(".").check("structured logging").points == earned


HANDLERS = {
    "a.py": (
        "try:\n    f()\nexcept E as e:\n    BODY\n",
        ["continue", "break", "return", "return None", "_ = e", "e", '"Fine."', "if False: pass"],
        ["raise", "return default", "return False", "failed = True", "log(e)\n    continue"],
    ),
    "a.js": (
        "try { f(); } catch (e) { BODY }",
        ["continue;", "return;", "return null;", "void e;", "const _e = e;", "noop();"],
        ["throw e;", "return [];", "report(e);"],
    ),
    "b.js": ("f().catch(BODY);", ["() => null", "noop", "(e) => { return; }"], ["report"]),
    "a.go": ("func f() { if err != nil { BODY } }", ["continue"], ["return", "return err"]),
    "a.rs": ("match f() { Err(_) => BODY, }", ["continue", "()", "{ continue; }"], ["{ 0 }"]),
    "a.cs": ("try { F(); } catch (E e) { BODY }", ["continue;", "_ = e;"], ["throw;"]),
    "b.py": ("with BODY:\n    f()\n", ["contextlib.suppress(E)"], ["lock"]),
}


@pytest.mark.parametrize("path", HANDLERS)
def test_a_handler_that_does_nothing_drops_the_error(path):
    shape, idle, real = HANDLERS[path]
    read = {body: facts.read(path, shape.replace("BODY", body)) for body in idle + real}
    assert [body for body, found in read.items() if found.empty_handlers] == idle


def test_a_label_or_a_translation_is_no_secret():
    assert not facts.read("a.py", 'reset_url_token = "set-password"').secrets
    assert not facts.read("lang/nl.php", '<?php $a = ["passwd" => "Wachtwoord"];').secrets
    assert facts.read("db.php", '<?php $a = ["passwd" => "Wachtwoord"];').secrets

"""Users' `program` rules, and how they meet the built-in packs."""

import json

import pytest

from ratchet import config
from ratchet.guard import inspection
from ratchet.vcs import checkout


def table(header="rules", **fields):
    fields = {"message": "Use staging instead.", **fields}
    return f"[[{header}]]\n" + "".join(f"{k} = {json.dumps(v)}\n" for k, v in fields.items())


@pytest.fixture
def install(own_world):
    def write(*rules, settings=""):
        own_world.repo.write("ratchet.toml", f'[guardrails]\nextra = "rules.toml"\n{settings}')
        own_world.repo.write("rules.toml", "".join(rules))
        return config.load(str(own_world.main))

    return write


@pytest.mark.parametrize(
    ("fields", "stopped", "allowed"),
    [
        (
            {"subcommand": "app drop|wipe"},
            ["ship -q app drop", "ship --env x app -v WIPE a", "npx Ship.exe app drop"],
            ["ship list app drop", "ship app", "echo ship app drop", "ship --env=x y app drop"],
        ),
        (
            {},
            ["ship", "ship -h host", "php -d a=1 bin/ship"],
            ["ship --help", "ship go -h", "ship help go", "ship go help", "php x.php ship"],
        ),
        (
            {"options": ["-f|--force", "-X|--method=DELETE|PUT"]},
            ["ship -qf -XDELETE", "ship --method put --force", "ship -f --method=DELETE"],
            ["ship -f", "ship -F -X PUT", "ship -f -X GET", "ship --force=false -X PUT"],
        ),
        (
            {"unless_options": "--dry-run", "unless_subcommand": "... list"},
            ["ship --dry-run=none", "ship a --filter list"],
            ["ship --dry-run", "ship --dry-run=client", "ship a b list"],
        ),
        (
            {"subcommand": "rm", "operands": "s3://prod-*", "value_options": "--log"},
            ["ship rm -r s3://prod-a/b"],
            ["ship rm s3://dev", "ship rm --log s3://prod-a x", "ship --log rm s3://prod-a"],
        ),
        ({"subcommand": "go", "flags": "-q"}, ["ship -q go"], ["ship -q show go"]),
        (
            {"env": "STAGE=prod*", "unless_env": "DRY=1"},
            ["STAGE=prod ship", "export STAGE=production; ship", "ship STAGE=prod"],
            ["ship", "STAGE=dev ship", "STAGE=prod DRY=1 ship"],
        ),
        ({"check": "output-shown"}, ["ship", "ship | cat"], ["A=$(ship) make", "ship >/dev/null"]),
    ],
)  # fmt: skip
def test_a_program_rule_matches_the_parsed_command(own_world, install, fields, stopped, allowed):
    assert install(table(id="mine", kind="program", program="ship", **fields)).problems == []
    for command in stopped:
        assert own_world.judge(command) == "mine", command
    for command in allowed:
        assert own_world.judge(command) == "allow", command


@pytest.mark.parametrize(
    ("fields", "said"),
    [
        ({"kind": "program"}, "it has no `program`"),
        ({"program": "git push"}, "Put the later words in `subcommand`"),
        ({"program": []}, "`program` is empty"),
        ({"program": "a", "subcommand": "rm -f"}, "Put it in `options`"),
        ({"program": "a", "options": "force"}, 'Write it like "--force"'),
        ({"program": "a", "options": "-X DELETE"}, '"-X=DELETE"'),
        ({"program": "a", "env": "CI"}, "is not an assignment"),
        ({"program": "a", "check": "sql"}, "Use one of: all-containers"),
        ({"program": "a", "operands": 3}, "`operands` is not usable"),
        ({"program": "a", "pattern": "x"}, "Use `operands`"),
        ({"program": "a", "subcommands": "x"}, "Did you mean `subcommand`?"),
    ],
)
def test_a_mistake_is_named(install, fields, said):
    [problem] = install(table(id="mine", **fields)).problems
    assert said in problem


def test_entries_that_share_an_id_are_one_rule(own_world, install):
    entries = [table(id="mine", program=name) for name in ("ship", "sail")]
    settings = install(*entries)
    assert settings.problems == []
    assert [own_world.judge(name) for name in ("ship", "sail")] == ["mine", "mine"]
    assert [rule.kind for rule in inspection.listed_rules(settings) if rule.id == "mine"] == [
        "program"
    ]
    install(*entries, settings='off = ["mine"]')
    assert [own_world.judge(name) for name in ("ship", "sail")] == ["allow", "allow"]


def test_examples_are_checked(own_world, install):
    rule = table(id="mine", program="ship") + 'examples = { block = ["ship", "sip"], allow = [] }'
    [failure] = inspection.failed_examples(checkout.find(str(own_world.main)), install(rule))
    assert "should block `sip`" in failure


def test_a_pack_rule_can_be_turned_off_or_replaced(own_world, install):
    listed = {rule.id: rule.action for rule in inspection.listed_rules(install())}
    assert (listed["publish"], listed["secrets"]) == ("ask", "block")
    assert install(settings='off = ["publish"]').problems == []
    assert own_world.judge("npm publish") == "allow"
    install(table(id="publish", program="cargo", subcommand="publish"))
    assert [own_world.judge(f"{name} publish") for name in ("npm", "cargo")] == ["allow", "publish"]


def test_an_inline_rule_may_have_a_packs_name(own_world, install):
    by_pattern = table("guardrails.rules", name="secrets", match="^vaultctl")
    by_program = table("guardrails.rules", name="publish", program="ship")
    assert install(settings=by_pattern + by_program).problems == []
    assert [own_world.judge(name) for name in ("vaultctl", "ship")] == ["secrets", "publish"]

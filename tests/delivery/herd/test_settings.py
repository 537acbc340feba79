import json
from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st

from ratchet.delivery.herd import settings
from ratchet.errors import RatchetError
from tests.support.board import refused
from tests.support.run import ok

AGENT = {"launch": ["agent", "{prompt}"]}


def with_adapter(**keys):
    return {"adapters": {"a": AGENT | keys}}


def load(folder, content):
    path = folder / settings.FILE
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
    return settings.load(str(folder))


def test_init_writes_the_defaults_untracked_and_never_overwrites(local):
    assert "ratchet herd init" in refused("herd", "run")
    ok("herd", "init")
    path = local.repo.path / settings.FILE
    written = json.loads(path.read_text())
    assert {key: written[key] for key in written.keys() - {"adapters", "routing"}} == {
        "maxWorkers": 3, "pollSeconds": 15, "reworkCap": 2, "claimTimeoutSeconds": 300,
        "workerTimeoutSeconds": 3600, "adapterFailureThreshold": 2, "logDir": ".ratchet/logs",
        "logRetentionDays": 14, "maxCostUsd": None,
    }  # fmt: skip
    assert "Bash(test ! -e broken)" in written["adapters"]["claude"]["launch"]
    assert "dangerously" not in path.read_text()
    assert settings.warnings(settings.load(str(local.repo.path))) == []
    assert local.repo.git("status", "--porcelain") == ""
    assert "left as it is" in ok("herd", "init", "--unattended").out
    assert json.loads(path.read_text()) == written


def test_unattended_adds_the_bypass_flags(repo):
    ok("herd", "init", "--unattended")
    adapters = settings.load(str(repo.path)).adapters
    assert "--dangerously-skip-permissions" in adapters["claude"].launch
    assert "--dangerously-bypass-approvals-and-sandbox" in adapters["codex"].launch


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
def test_it_reads_the_same_however_it_was_saved(scratch, encoding):
    content = with_adapter(promptTemplate="Café: {prompt}")
    saved = json.dumps(content, indent="\t", ensure_ascii=False).replace("\n", "\r\n")
    assert load(scratch, saved.encode(encoding)) == load(scratch, content)


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (b"", "column 1: Expecting value"),
        (b'{\r\n"maxWorkers": 2\r\n"adapters": {}}', "line 3, column 1: Expecting ','"),
        (b'{"adapters": {}, "adapters": {}}', "`adapters` is set twice"),
        (b'{"pollSeconds": NaN, "adapters": {"a": {"launch": ["a"]}}}', "`pollSeconds` is"),
        (b"[" * 100_000, "nested too deeply"),
        ([], "Make it an object"),
        ({}, "at least one agent"),
        (with_adapter() | {"maxWorker": 1}, "`maxWorker`. Did you mean `maxWorkers`?"),
        (with_adapter() | {"maxWorkers": 0}, "Make it a whole number, at least 1."),
        (with_adapter() | {"maxWorkers": True}, "`maxWorkers` is wrong"),
        (with_adapter() | {"logDir": "a\0"}, "holds a NUL"),
        (with_adapter() | {"routing": {"default": "hunter22"}}, "only adapters: a."),
        (with_adapter() | {"routing": {"labels": {"x": []}}}, "routing.labels.x.adapters"),
        (
            with_adapter() | {"routing": {"default": {"adapters": ["a"], "policy": "hunter22"}}},
            "one of failover, round-robin",
        ),
        ({"adapters": {"a": {}}}, "`adapters.a.launch` is missing"),
        (with_adapter(launch="agent -p"), "`adapters.a.launch` is wrong. Make it a list"),
        (with_adapter(launch=["agent", "{model}"]), "has no model"),
        (with_adapter(launch=["sh", "-c", "agent '{prompt}'"]), "an argument of its own"),
        (with_adapter(resume=["env", "/bin/bash", "-lc", "{prompt}"]), "adapters.a.resume"),
        (with_adapter(launch=["{prompt}"]), "an argument of its own"),
        (
            with_adapter(usage={"costUsd": "("}),
            "usage.costUsd` is wrong. Make it a regex with one group",
        ),
        (with_adapter(env={"KEY=hunter22": 1}), "`adapters.a.env` is wrong"),
        (with_adapter(usage={"cost": "(.)"}), "`adapters.a.usage.cost`. Did you mean `costUsd`?"),
        (with_adapter(env={"KEY": ["hunter22"]}), "adapters.a.env"),
        (with_adapter(env={"KEY=hunter22": ""}), "adapters.a.env"),
        (with_adapter(env={"KEY": "hunter22\0"}), "holds a NUL"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_mistake_is_named_in_one_line(scratch, content, said):
    with pytest.raises(RatchetError) as caught:
        load(scratch, content)
    message = str(caught.value)
    assert said in message
    assert (caught.value.exit_code, "\n" in message, "hunter22" in message) == (1, False, False)


def test_settings_without_effect_are_warned_of(scratch):
    script = ["sh", "-c", 'agent "$1"', "sh", "{prompt}"]
    model, cost = settings.warnings(
        load(scratch, with_adapter(launch=script, model="m") | {"maxCostUsd": 5})
    )
    assert "model has no effect" in model
    assert "maxCostUsd cannot count it" in cost


@pytest.mark.parametrize(
    ("launch", "is_counted"),
    [
        (["/bin/codex", "exec", "{prompt}"], True),
        (["claude", "-p", "{prompt}", "--output-format=stream-json"], True),
        (["claude", "-p", "{prompt}"], True),
        (["claude", "-p", "{prompt}", "--continue"], False),
    ],
)
def test_the_known_hosts_need_no_usage_patterns(scratch, launch, is_counted):
    loaded = load(scratch, with_adapter(launch=launch) | {"maxCostUsd": 5})
    assert (settings.warnings(loaded) == []) == is_counted


VALUES = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.sampled_from(["", "a", "{model}"]),
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(st.sampled_from(["default", "labels", "adapters", "costUsd"]), inner)
    ),
    max_leaves=4,
)


@hypothesis_settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.sampled_from(["routing", "pollSeconds", "usage", "env", "resume", "adapters"]), VALUES)
def test_any_value_is_taken_or_refused(scratch, key, value):
    is_adapters = key in ("usage", "env", "resume")
    content = with_adapter(**{key: value}) if is_adapters else with_adapter() | {key: value}
    with suppress(RatchetError):
        loaded = load(scratch, content)
        assert loaded.poll_seconds > 0
        assert loaded.routing.default.adapters[0] in loaded.adapters

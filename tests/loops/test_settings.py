import pytest

from ratchet import config
from ratchet.errors import CannotStart
from ratchet.loops import settings
from tests.support.run import ratchet

YAML = """\
agent: codex
model:
defaults:
  clicks: 3
  test_command: npm test
boundaries:
  - path: src\\auth
    rule: no-modify
    reason: Café
"""


def nested_aliases(form):
    """Return a short document that holds a billion values once its aliases are written out."""
    lines = ["x0: &x0 {a: b}"]
    for level in range(1, 10):
        lines.append(f"x{level}: &x{level} " + form.format(", ".join([f"*x{level - 1}"] * 10)))
    return "\n".join([*lines, "agent: *x9"])


def test_ordinary_aliases_and_merge_keys_work(repo):
    repo.write(".ratchet.yml", "targets:\n- &a {name: a, path: src}\n- {<<: *a, name: b}\n")
    targets = settings.load(str(repo.path)).targets
    assert targets == (settings.NamedTarget("a", "src"), settings.NamedTarget("b", "src"))


def test_a_bare_folder_has_the_defaults(scratch):
    assert settings.load(str(scratch)) == settings.Settings()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_toml_beats_yaml_key_by_key_however_it_was_saved(repo, encoding):
    (repo.path / ".ratchet.yml").write_bytes(YAML.replace("\n", "\r\n").encode(encoding))
    repo.write("ratchet.toml", "[loop.defaults]\nclicks = 9\n")
    assert settings.load(str(repo.path)) == settings.Settings(
        agent="codex",
        defaults=settings.Defaults(clicks=9, test_command="npm test"),
        boundaries=(settings.Boundary("src/auth", "no-modify", "Café"),),
    )
    assert config.load(str(repo.path)).problems == []


@pytest.mark.parametrize(
    ("name", "content", "said"),
    [
        (".ratchet.yml", "boundaries: [{path: a, rule: keep}]", "one of no-delete, no-modify"),
        (".ratchet.yml", "boundries: []", "Did you mean `boundaries`?"),
        (".ratchet.yml", "defaults:\n\tclicks: 2", "line 2 holds a tab"),
        (".ratchet.yml", "agent: api\nagent: codex", "`agent` is set twice"),
        pytest.param(".ratchet.yml", nested_aliases("[{}]"), "aliases expand", id="lists"),
        pytest.param(".ratchet.yml", nested_aliases("{{<<: [{}]}}"), "aliases expand", id="merges"),
        (".ratchet.yml", "targets: &a [*a]", "an alias holds itself"),
        (".ratchet.yml", 'setup: "a\\0"', "`setup` holds a NUL"),
        (".ratchet.yml", "model: 2024-13-45", "invalid YAML"),
        (".ratchet.yml", "- a", "holds no settings"),
        ("ratchet.toml", "[loop.swarm]\nagent_count = 6", "[loop] `swarm.agent_count` is wrong"),
        ("ratchet.toml", "[[loop.targets]]\nname = 'a'", "`targets[0].path` is missing"),
        ("ratchet.toml", "[loop", "invalid TOML"),
    ],
)
def test_a_fault_stops_a_run_and_is_reported_once_by_check(repo, name, content, said):
    repo.write(name, content)
    with pytest.raises(CannotStart) as raised:
        settings.load(str(repo.path))
    assert said in str(raised.value)
    assert ratchet("guardrails", "check", "--json").json["errors"] == [str(raised.value)]


def test_another_tools_key_is_only_a_warning(repo):
    repo.write(".ratchet.yml", "version: 2")
    checked = ratchet("guardrails", "check")
    assert (checked.code, checked.out.count("unknown key `version`")) == (0, 1)


@pytest.mark.parametrize("path", ["{root}/src/auth", "/src/auth", "../{name}/src/auth/"])
def test_a_boundary_is_read_from_the_repos_root(repo, path):
    repo.write("src/auth/a.py", "")
    written = path.format(root=repo.path, name=repo.path.name)
    repo.write(".ratchet.yml", f"boundaries: [{{path: '{written}', rule: no-modify}}]")
    assert settings.load(str(repo.path)).boundaries[0].path == "/src/auth"


@pytest.mark.parametrize("path", ["/elsewhere/src", "../other", "~/other", "C:/work/src"])
def test_a_boundary_outside_the_repo_is_an_error(repo, path):
    repo.write(".ratchet.yml", f"boundaries: [{{path: '{path}', rule: no-modify}}]")
    with pytest.raises(CannotStart, match="outside the repo"):
        settings.load(str(repo.path))

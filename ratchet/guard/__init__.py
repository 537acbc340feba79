"""Judges a tool call against the rules. It never opens the database, and never runs the call."""

import os

from ratchet import home, hosts
from ratchet.guard.call import ASK, BLOCK, PROMPTING_TOOLS, UNJUDGED, WARN, Call, Verdict
from ratchet.shell import DELETE, MOVE, READ, TooComplex

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from ratchet.shell import Touch

_STRICTNESS = (UNJUDGED, WARN, ASK, BLOCK)
_PYTHON_TOOLS = ("py", "pip", "mypy", "ruff", "uvicorn")
_HOSTS_AND_RATCHET = ("ratchet", *hosts.NAMES)
_LIST_VARIABLES = ("env", "printenv", "export", "declare", "typeset", "ps")
# A file of secrets is hidden, lies in a hidden folder, or has one of these in its path.
_SECRET_HINTS = (
    "/.", "key", ".pem", ".p8", ".ppk", "id_", "environ", "secret", "shadow", "token", "netrc",
    "auth",
)  # fmt: skip


def _may_print_a_secret(call: Call) -> bool:
    runs = call.runs + call.remote_runs
    for run in runs:
        if run.name in _LIST_VARIABLES or run.argv == ["set"]:
            return True
        if run.origins or "ENVIRON" in run.source:
            return True
    remote_touches = [touch for run in call.remote_runs for touch in run.touches]
    for touch in call.touches + remote_touches:
        for path in (touch.named, touch.path):
            spelt = path.removeprefix(call.repo.root).lower()
            if touch.verb == READ and any(hint in spelt for hint in _SECRET_HINTS):
                return True
    return False


def _may_change_the_wrong_checkout(call: Call) -> bool:
    if any(call.is_in_main(touch.path) for touch in call.changes):
        return True
    if not call.session or not (call.changes or any(run.name == "git" for run in call.runs)):
        return False
    # The file of `session_worktrees.read_lost`. Few sessions have one, so the rest skip the import.
    return os.path.exists(home.path("lost", home.session_file(call.session)))


def _only_in_packs(call: Call) -> bool:
    return False


# Each built-in rule, with a quick test of whether a call concerns it. Only then is its module,
# in `rules`, loaded. Where two rules are as strict, the earlier one answers.
BUILT_IN: "dict[str, Callable[[Call], bool]]" = {
    "fs-destructive": lambda call: any(_may_destroy(call, touch) for touch in call.changes),
    "git-destructive": lambda call: any(run.name == "git" for run in call.runs),
    "env-files": lambda call: (
        any(".env" in (touch.named + touch.path).lower() for touch in call.touches)
        or any(".env" in arg for run in call.runs for arg in run.argv)
    ),
    "owner-only": lambda call: (
        bool(call.changes)
        or call.tool in PROMPTING_TOOLS
        or any(run.name.startswith(_HOSTS_AND_RATCHET) for run in call.runs)
        or any("stash" in run.argv or "uninstall" in run.argv for run in call.runs)
    ),
    "roles": lambda call: call.agent.startswith("ratchet:"),
    "main-tree": _may_change_the_wrong_checkout,
    "python-venv": lambda call: any(run.name.startswith(_PYTHON_TOOLS) for run in call.runs),
    "big-read": lambda call: any(touch.lines for touch in call.touches),
    "secrets": _may_print_a_secret,
    "data-destructive": _only_in_packs,
    "infra-destructive": _only_in_packs,
    "publish": _only_in_packs,
    "machine": _only_in_packs,
}

# The programs of each file in `packs`. The index is here so that a call that runs none of them
# loads nothing more. A test keeps it true.
PACKS = {
    "sql": (
        " artisan aws beeline bq clickhouse clickhouse-client cockroach console couchbase-cli "
        "cqlsh crash db2 django django-admin dolt dropdb drush duckdb etcdctl flask fly flyctl "
        "gcloud heroku hive impala-shell influx invoke-sqlcmd iredis isql kafka-topics "
        "kafka-topics.sh keydb-cli litecli manage.py mariadb mariadb-admin mongo mongoimport "
        "mongorestore mongosh mssql-cli mycli mysql mysqladmin mysqlsh neo4j-admin nodetool osql "
        "pg_dropcluster pg_resetwal pg_restore pgcli presto prisma pscale psql rabbitmqctl rails "
        "railway redis-cli singlestore snow snowsql spark-sql sqlcl sqlcmd sqlite sqlite-utils "
        "sqlite3 sqlplus supabase surreal trino tsql turso usql valkey-cli vsql wp wrangler "
        "ycqlsh ysqlsh "
    ),
    "migrations": (
        " ace alembic artisan atlas buffalo cargo console dbmate ddev diesel django django-admin "
        "doctrine doctrine-migrations dotnet dotnet-ef drizzle-kit edgedb flask flyway gel goose "
        "gradle gradlew graphile-migrate hanami knex lando liquibase manage.py migrate mikro-orm "
        "mikro-orm-esm mix mvn mvnw payload prisma rails rake sail sea-orm-cli sequelize "
        "sequelize-cli soda sqlx supabase symfony typeorm typeorm-ts-node-commonjs "
        "typeorm-ts-node-esm "
    ),
    "containers": (
        " colima ddev docker docker-compose finch lando limactl multipass nerdctl orb orbctl "
        "podman podman-compose sail vagrant "
    ),
    "provisioning": (
        " amplify ampx aws-cdk azd cdk cdktf cdktf-cli copilot eb opentofu pulumi sam serverless "
        "sls sst terraform terragrunt tofu "
    ),
    "kubernetes": (
        " argocd eksctl flux helm helmfile istioctl k k3s kops kubeadm kubecolor kubectl microk8s "
        "minikube oc skaffold talosctl velero "
    ),
    "cloud": (
        " atlas aws az azcopy b2 bq cbt civo cloudflared databricks doctl exo firebase "
        "firebase-tools flarectl fly flyctl gcloud gsutil hcloud heroku ibmcloud linode-cli mc "
        "mcli neon neonctl netlify netlify-cli ntl oci openstack pscale railway rclone render "
        "s3cmd s5cmd scw supabase turso vc vercel vultr-cli wrangler "
    ),
    "forges": (" gh glab "),
    "publishing": (
        " anaconda bun cabal cargo changeset changesets choco conan dart deno dotnet flit flutter "
        "gem goreleaser gradle gradlew hatch helm jsr lein lerna luarocks maturin melos mix mvn "
        "mvnw np npm nuget ovsx pdm pnpm pod poetry pub publish-module publish-psresource "
        "publish-script rake release-it rush rye sbt semantic-release setup.py stack swift twine "
        "uv vsce wasm-pack yarn "
    ),
    "tokens": (
        " aws aws-vault az bao bw databricks docker-credential-desktop "
        "docker-credential-osxkeychain docker-credential-pass docker-credential-secretservice "
        "doppler fly flyctl gcloud gh git-credential git-credential-manager "
        "git-credential-osxkeychain git-credential-store glab gopass gpg gpg2 heroku hub "
        "infisical k keyring kubecolor kubectl lpass netlify npm oc op openssl pass pnpm pscale "
        "pulumi railway secret-tool security turso vault wrangler yarn "
    ),
    "machine": (
        " adb chgrp chmod chown crontab curl emulator fastboot fetch halt http https init "
        "invoke-restmethod invoke-webrequest irm iwr kill killall killall5 launchctl loginctl "
        "osascript pkill pm poweroff powershell pwsh reboot restart-computer setfacl shutdown "
        "simctl spps stop-computer stop-process systemctl taskkill telinit wget wget2 wmic xcrun "
        "xh "
    ),
}


def judge(call: Call) -> Verdict | None:
    """Return the strictest verdict, or None if no rule objects."""
    strictest = None
    for verdict in verdicts(call):
        if verdict.action == BLOCK:
            return verdict
        if not strictest or _STRICTNESS.index(verdict.action) > _STRICTNESS.index(strictest.action):
            strictest = verdict
    return strictest


def verdicts(call: Call) -> "Iterator[Verdict]":
    """Yield each rule's verdicts. A fault in one rule is raised after the others have run."""
    try:
        call.work_out()
    except (TooComplex, RecursionError):
        yield too_large("The command is too long, or nested or expanded too far, to judge.")
        return
    off = call.config.guardrails.off
    replaced = [rule["id"] for rule in call.config.rules]
    fault = None
    for rule_id, concerns in BUILT_IN.items():
        if rule_id in off or rule_id in replaced or not concerns(call):
            continue
        rule = __import__(f"{__name__}.rules.{rule_id.replace('-', '_')}", fromlist=["objections"])
        try:
            for action, message in rule.objections(call):
                yield Verdict(rule_id, action, message)
        except Exception as error:
            fault = error
    try:
        yield from _pack_verdicts(call, [*off, *replaced])
        if call.remote_runs:
            yield from _remote_verdicts(call, [*off, *replaced])
    except TooComplex:
        yield too_large("The command is too long to judge.")
    except Exception as error:
        fault = error
    if call.config.rules:
        from ratchet.guard import custom

        yield from custom.verdicts(call, [r for r in call.config.rules if r["id"] not in off])
    if fault:
        raise fault


def _remote_verdicts(call: Call, skipped: list[str]) -> "Iterator[Verdict]":
    from ratchet.guard.rules import remote

    for rule_id, action, message in remote.objections(call):
        if rule_id not in skipped:
            yield Verdict(rule_id, action, message)


def _pack_verdicts(call: Call, skipped: list[str]) -> "Iterator[Verdict]":
    for program, args, run in call.programs():
        if " " in program:  # It could match two neighbours in the index.
            continue
        word = f" {program} "
        for pack, programs in PACKS.items():
            if word in programs:
                from ratchet.guard import packs

                yield from packs.verdicts(pack, call, run, program, args, skipped)


def too_large(problem: str) -> Verdict:
    """Return the verdict for a call that is too large to judge."""
    return Verdict("input-limit", BLOCK, f"{problem} Split it into smaller calls.")


def _may_destroy(call: Call, touch: "Touch") -> bool:
    """Return whether a change removes a path, writes to a device, or replaces a file elsewhere."""
    if touch.verb in (DELETE, MOVE):
        return True
    if touch.path.startswith("/dev/"):
        return touch.path != "/dev/null"
    if touch.path.startswith(call.repo.root + os.sep):
        return False
    return (touch.replaces or call.tool == "Write") and os.path.isfile(touch.path)

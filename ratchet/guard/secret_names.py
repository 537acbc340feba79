"""Which files and variables hold secrets, going by their names."""

import os

from ratchet import hosts
from ratchet.shell import UNKNOWN

_TEMPLATES = {"example", "sample", "template"}

# Each is the end of a path, because the home folder may be another user's or another machine's.
_CREDENTIAL_FILES = (
    "/.aws/credentials", "/.azure/accesstokens.json", "/.azure/msal_token_cache.json",
    "/.boto", "/.bundle/credentials", "/.cargo/credentials", "/.cargo/credentials.toml",
    "/.composer/auth.json",
    "/.config/composer/auth.json", "/.config/doctl/config.yaml", "/.config/gh/hosts.yml",
    "/.config/git/credentials", "/.config/glab-cli/config.yml", "/.config/hub",
    "/.config/netlify/config.json", "/.config/rclone/rclone.conf", "/.config/stripe/config.toml",
    "/.databrickscfg", "/.docker/config.json", "/.dockercfg", "/.fly/config.yml",
    "/.gem/credentials", "/.git-credentials", "/.kaggle/kaggle.json",
    "/.kube/config", "/.my.cnf", "/.mylogin.cnf", "/.netrc", "/_netrc", "/.pgpass",
    "/.pulumi/credentials.json", "/.pypirc", "/.railway/config.json", "/.s3cfg",
    "/.terraform.d/credentials.tfrc.json", "/.terraformrc", "/.vault-token",
    "/.wrangler/config/default.toml", "/com.vercel.cli/auth.json", "/containers/auth.json",
    "/etc/gshadow", "/etc/shadow", "/gcloud/access_tokens.db",
    "/gcloud/application_default_credentials.json", "/gcloud/credentials.db",
    "/huggingface/token",
    "/pypoetry/auth.toml", "/serviceaccount/token", "/sops/age/keys.txt",
    "/config/master.key", "/.gnupg/secring.gpg",
)  # fmt: skip
_CREDENTIAL_FOLDERS = (
    "/.aws/cli/cache/", "/.aws/sso/cache/", "/.gnupg/private-keys-v1.d/", "/run/secrets/",
    "/gcloud/legacy_credentials/",
)  # fmt: skip
# A search through one of these would print lines of the files above.
_HOLDING_FOLDERS = ("/.ssh", "/.aws", "/.gnupg", "/.config/gh", "/.config/gcloud")
# A project's copy of these holds settings. The one in the home folder holds the login.
_CREDENTIALS_AT_HOME = (".npmrc", ".yarnrc.yml")
_SSH_KEYS = ("id_rsa", "id_dsa", "id_ecdsa", "id_ed25519")
_PUBLIC_IN_SSH_FOLDER = ("config", "known_hosts", "authorized_keys", "allowed_signers", "rc")
_KEY_EXTENSIONS = (".pem", ".key", ".p8", ".ppk")

_SECRET_ENDINGS = (
    "TOKEN", "SECRET", "PASSWORD", "PASSWD", "PASSPHRASE", "APIKEY", "_KEY", "_PASS", "_PWD",
    "_PAT", "SECRET_KEY_BASE", "_CREDENTIALS",
)  # fmt: skip
_HARMLESS_WORDS = {
    "PUBLIC", "PUB", "PUBLISHABLE", "ANON", "CACHE", "SORT", "PRIMARY", "PARTITION", "IDEMPOTENCY",
    "PROJECT", "ISSUE", "OBJECT", "S3", "HAS", "USE", "MAX", "PAGE", "NEXT", "APPLICATION",
}  # fmt: skip
_NEVER_HARMLESS_WORDS = {"SECRET", "PASSWORD", "PRIVATE", "ACCESS", "API", "AUTH"}


def is_env_file(path: str) -> bool:
    """Return whether a path, or a glob, names `.env` or `.env.*` and not a template of one."""
    name = os.path.basename(path).lower().lstrip("*")
    is_env = name == ".env" or name.startswith((".env.", ".env*"))
    # Some people call their virtual environment `.env`.
    return is_env and _TEMPLATES.isdisjoint(name.split(".")) and not os.path.isdir(path)


def secret_in(path: str) -> str | None:
    """Say what secret a file of this name holds, or return None if it holds none."""
    lower = "/" + path.replace("\\", "/").lower().rstrip("/")
    folder, _, name = lower.rpartition("/")
    if name == "environ" and "/proc/" in lower:
        return "a process's environment"
    if name.endswith(".pub"):
        return None
    if name.startswith(_SSH_KEYS) or (name.startswith("ssh_host_") and name.endswith("_key")):
        return "a private key"
    if folder.endswith("/.ssh") and not name.startswith(_PUBLIC_IN_SSH_FOLDER):
        return "a private key"
    if lower.endswith(_CREDENTIAL_FILES) or any(at in lower for at in _CREDENTIAL_FOLDERS):
        return "credentials"
    if _is_hosts_login(lower):
        return "credentials"
    if name in _CREDENTIALS_AT_HOME and _is_home(os.path.dirname(path)):
        return "credentials"
    return None


def _is_hosts_login(path: str) -> bool:
    endings = [ending for host in hosts.mentioned_in(path) for ending in host.credentials]
    return any(path.endswith(end) or (end.endswith("/") and end in f"{path}/") for end in endings)


def is_folder_of_secrets(path: str) -> bool:
    return path.replace("\\", "/").lower().rstrip("/*").endswith(_HOLDING_FOLDERS)


def may_be_key_file(path: str) -> bool:
    """Return whether the file's extension is one that private keys share with certificates."""
    return path.lower().endswith(_KEY_EXTENSIONS)


def is_secret_variable(name: str) -> bool:
    """Return whether a variable is named like `GITHUB_TOKEN` or `STRIPE_SECRET_KEY`."""
    name = name.upper()
    if not name.endswith(_SECRET_ENDINGS):
        return False
    words = set(name.split("_"))
    if words & {"PUBLIC", "PUBLISHABLE"}:
        return False
    return bool(words & _NEVER_HARMLESS_WORDS) or words.isdisjoint(_HARMLESS_WORDS)


def has_password(value: str) -> bool:
    """Return whether a value is an address with a password in it, such as a database's URL."""
    authority = value.partition("://")[2].partition("/")[0]
    login, at, _ = authority.rpartition("@")
    return bool(at and login.partition(":")[2])


def _is_home(folder: str) -> bool:
    return folder in (UNKNOWN, "/root", os.path.realpath(os.path.expanduser("~")))


def holds_secrets(path: str) -> bool:
    """Return whether a diff must hide the content of the file at this path in a checkout."""
    # The name alone decides: a folder may have taken the file's place since.
    nowhere = os.path.join(os.devnull, path)
    if is_env_file(nowhere) or path.endswith((".env", ".envrc")):
        return True
    return secret_in(path) is not None

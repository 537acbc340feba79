"""All that ratchet knows of one host: its hooks' contract, its files, and how it is wired.

A hook imports its host's adapter on every call, so an adapter holds plain data and imports little.
"""

import os

from ratchet.hosts.host import Host

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Protocol

    Hooks = dict[str, list[dict[str, Any]]]

    class HookCommands(Protocol):
        """The command lines that start this copy's hook, for an event under Claude Code's name."""

        launcher: str

        def shell(self, event: str) -> str: ...
        def powershell(self, event: str) -> str: ...
        def native(self, event: str) -> str: ...


class Adapter(Host):
    """The facts that the guard, the board, `install` and `doctor` ask of a host."""

    title = ""
    runs_claudes_entry = False

    # The variable that moves the config folder, its default, and the rest of the folder's path.
    home = ("", "", "")
    # The paths that decide which hooks run: in the config folder, in a project, and system-wide.
    switches: tuple[str, ...] = ()
    project_switches: tuple[str, ...] = ()
    managed_switches: tuple[str, ...] = ()
    # The folders in the config folder where the agent may keep plans, memory and results.
    agent_folders: tuple[str, ...] = ()
    # How the paths of its logins end. One that ends in a slash is a folder of them.
    credentials: tuple[str, ...] = ()

    # The variables that it sets in the agent's shell. Each holds the host's name.
    shell_variables: tuple[str, ...] = ()
    # The one among them that holds the session's id, and whether a subagent's shell has that too.
    session_variable = ""
    subagents_share_session_variable = True
    # Whether a command there that passed no hook counts as the owner's, as a `!` command does.
    owner_uses_shell = False

    # The file in the config folder that `ratchet install` writes. With none, there is no command.
    hooks_file = ""
    # Its names for the event before a call, and for the shell tool. `doctor` sends such a call.
    guard_event = "PreToolUse"
    shell_tool = "Bash"
    # Where `install --mcp` registers the server, and what the entry needs besides its command.
    servers_file = ""
    tells_server_its_project = False

    def config_folder(self) -> str:
        variable, default, rest = self.home
        start = os.path.expanduser(os.environ.get(variable) or default)
        return os.path.abspath(os.path.join(start, rest))

    def path(self, name: str) -> str:
        """Return the path of a file in the config folder."""
        return os.path.join(self.config_folder(), *name.split("/"))

    def hook_entries(self, commands: "HookCommands") -> "Hooks":
        """Return the entries to merge into `hooks_file`, if the user's own are there too."""
        return {}

    def own_hooks_file(self, commands: "HookCommands") -> str:
        """Return the whole text of `hooks_file`, if that file is ratchet's alone."""
        return ""

    def next_steps(self) -> list[str]:
        """Return what the user has still to do after an install."""
        return [f"Next: run `ratchet init` in a repo, and start {self.title} there."]

    def off_switch(self, settings: "dict[str, Any]") -> str:
        """Return the key of its `settings.json` that turns the hooks off, if one does."""
        return ""

    def servers_path(self) -> str:
        return self.path(self.servers_file)

    def server_settings(self) -> "dict[str, Any]":
        return {}

    def pid(self) -> int | None:
        from ratchet.hosts import environment

        if environment.host_arguments(self.name):
            return os.getppid()
        return None

    def prepare_shell(self, session: str, host_session: str) -> list[str]:
        from ratchet.hosts import environment

        if not self.session_variable:
            return environment.shell_advice(session, None)
        return environment.shell_advice(session, host_session)


def renamed(fields: "dict[str, Any]", names: dict[str, str]) -> "dict[str, Any]":
    """Return the fields that `names` lists, under their new names.

    The others are the model's commentary, which no rule should match.
    """
    return {names[key]: value for key, value in fields.items() if key in names}

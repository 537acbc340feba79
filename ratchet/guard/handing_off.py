"""Decides whether a call only hands work off, which is allowed even over budget."""

from ratchet.guard import own_commands
from ratchet.shell import READ, UNKNOWN
from ratchet.shell.programs.git import Invocation

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ratchet.guard.call import Call
    from ratchet.shell import ProgramRun

# ToolSearch loads the board's MCP tools, and TaskStop ends a subagent or a job that still spends.
_TOOLS = ("AskUserQuestion", "ToolSearch", "TaskStop")
_MCP_SERVER = "mcp__torque"  # `ratchet install --mcp` registers the server as "torque".
_MCP_TOOLS = ("workspace_open", "task_handoff", "task_note", "task_ask", "task_show", "task_list")
_RATCHET_COMMANDS = (
    "task handoff", "task note", "task ask", "task status", "task show", "task list", "status",
    "deliver requeue",
)  # fmt: skip
_GIT_VERBS = ("add", "commit", "status", "diff", "log")
# What an agent strings these together with, or builds a message with. None may open a file.
_GLUE = ("cd", "pwd", "echo", "printf", "cat", "head", "tail", "true")


def is_handoff(call: "Call") -> bool:
    """Return whether all that a call does is hand off, commit, or ask the owner."""
    if call.tool.startswith("mcp__"):
        server, _, tool = call.tool.rpartition("__")
        is_ours = server == _MCP_SERVER or "ratchet" in server
        return is_ours and tool.replace(".", "_") in _MCP_TOOLS
    if not call.runs:
        return call.tool in _TOOLS
    if call.remote_runs:
        return False
    return all(_is_handoff_step(run) for run in call.runs)


def _is_handoff_step(run: "ProgramRun") -> bool:
    touches = [touch for touch in run.touches if touch.path != "/dev/null"]
    # A variable such as PATH or GIT_EDITOR can make a harmless command start any other.
    if run.state.variables.keys() - {"OLDPWD"} or any(touch.verb != READ for touch in touches):
        return False
    if not run.argv:  # It stands for the files that a redirection opens.
        return not touches
    program = run.argv[0]
    if run.name == "ratchet" and UNKNOWN not in program:
        return " ".join(own_commands.read(run.argv[1:]).operands[:2]) in _RATCHET_COMMANDS
    if program == "git":
        git = Invocation(run)
        return git.verb in _GIT_VERBS and not git.settings
    return program in _GLUE and not touches

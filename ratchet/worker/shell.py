"""An agent that is the user's own command. It reports no cost, and nothing can restrict it."""

from ratchet import process
from ratchet.errors import CannotStart
from ratchet.worker import program, rate_limits
from ratchet.worker.jobs import Job, Outcome, Worker

# The shell's exit codes for a program that it cannot execute, or cannot find.
_NOT_STARTED = (126, 127)


def worker(command: str, model: str | None) -> Worker:
    """Return a worker that runs a shell command.

    Only a call can tell whether the command starts, since a worktree has its own files and PATH.
    """
    has_started = False

    def run(job: Job) -> Outcome:
        nonlocal has_started
        result = program.run([process.bash(), "-c", command], job)
        limit = rate_limits.of_result(result)
        error = None
        if limit or not result.ok:
            error = program.failure("the agent command", job, result)
        if result.exit_code in _NOT_STARTED and not has_started:
            raise CannotStart(
                f"The agent cannot start: {error}. Fix --agent-command or [loop] agent_command."
            )
        has_started = True
        return Outcome(result.text, error, rate_limit=limit)

    return Worker("shell", model, run)

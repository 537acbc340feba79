"""An agent that is the user's own command. It reports no cost, and nothing can restrict it."""

import shutil

from ratchet.worker import Job, Outcome, Worker, program


def worker(command: str, model: str | None) -> Worker:
    def run(job: Job) -> Outcome:
        result = program.run([shutil.which("bash") or "sh", "-c", command], job)
        error = None if result.ok else program.failure("the agent command", job, result)
        return Outcome(result.text, error)

    return Worker("shell", model, run)

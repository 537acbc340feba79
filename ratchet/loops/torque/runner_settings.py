"""What decides which tests run. The policy is the board's, which review flags share."""

from ratchet.board.flags.runner_settings import differ, is_run_by, may_hold

__all__ = ["differ", "is_run_by", "may_hold"]

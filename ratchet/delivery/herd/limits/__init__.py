"""What stops or delays agents: spend, the end time, task budgets and rate limits."""

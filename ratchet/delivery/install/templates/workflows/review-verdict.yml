# Sends a change back for rework when it is rejected or a check fails. A timer finds the failed
# checks and the conflicts.
name: review-verdict

on:
  pull_request_review:
    types: [submitted]
  schedule:
    - cron: "*/5 * * * *"
  workflow_dispatch:

permissions:
  actions: read # For the log of a failed job.
  checks: read
  contents: read
  issues: write
  pull-requests: write # For the conflict label.
  statuses: read

# A review's run counts among the pull request's checks. Cancelled or failed, it would hold up the
# merge, so it has a group of its own and leaves failures for the timer's run to report.
concurrency:
  group: ratchet-verdict-${{ github.event.review.id || 'timer' }}

jobs:
  review-verdict:
    # A fork's run could not write.
    if: github.event_name != 'pull_request_review' || github.event.pull_request.head.repo.full_name == github.repository
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      # With no ref, a review's run would check the pull request out.
      - uses: actions/checkout@v4
        with:
          ref: "%{main}"
%{install}
      - run: ratchet deliver verdict
        continue-on-error: ${{ github.event_name == 'pull_request_review' }}
        env:
          GITHUB_TOKEN: ${{ secrets.FACTORY_PAT || github.token }}
          # A fine-grained FACTORY_PAT cannot read checks.
          RATCHET_CHECKS_TOKEN: ${{ github.token }}

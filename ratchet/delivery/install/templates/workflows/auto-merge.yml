# Merges each pull request whose current commit is approved and green. One that is behind
# %{main} is updated first, and `actions: write` lets this job start its checks again.
name: auto-merge

on:
  schedule:
    - cron: "*/5 * * * *"
  workflow_dispatch:

permissions:
  actions: write
  checks: read
  contents: write
  issues: write
  pull-requests: write
  statuses: read

concurrency:
  group: ratchet-merge

jobs:
  auto-merge:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v4
        with:
          ref: "%{main}"
%{install}
      - run: ratchet deliver merge
        env:
          GITHUB_TOKEN: ${{ secrets.FACTORY_PAT || github.token }}
          # A fine-grained FACTORY_PAT cannot read checks.
          RATCHET_CHECKS_TOKEN: ${{ github.token }}

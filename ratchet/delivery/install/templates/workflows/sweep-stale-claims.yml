# Returns abandoned work to the queue.
name: sweep-stale-claims

on:
  schedule:
    - cron: "*/30 * * * *"
  workflow_dispatch:

permissions:
  contents: write # It deletes an empty branch.
  issues: write
  pull-requests: read

concurrency:
  group: ratchet-sweep

jobs:
  sweep-stale-claims:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v4
        with:
          ref: "%{main}"
%{install}
      - run: ratchet deliver sweep
        env:
          GITHUB_TOKEN: ${{ secrets.FACTORY_PAT || github.token }}

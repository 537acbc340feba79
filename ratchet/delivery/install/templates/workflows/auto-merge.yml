# Merges each pull request whose current commit is approved and green.
name: auto-merge

on:
  schedule:
    - cron: "*/5 * * * *"
  workflow_dispatch:

permissions:
  checks: read
  contents: write
  issues: write
  pull-requests: write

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

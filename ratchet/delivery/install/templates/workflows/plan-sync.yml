# Turns the plan files on %{main} into issues.
name: plan-sync

on:
  push:
    branches: ["%{main}"]
    paths: ["plan/**"]
  workflow_dispatch:

permissions:
  contents: read
  issues: write
  pull-requests: read

# Two runs at once could each create the same issue.
concurrency:
  group: ratchet-plan-sync

jobs:
  plan-sync:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v4
        with:
          ref: "%{main}"
%{install}
      - run: ratchet plan sync
        env:
          GITHUB_TOKEN: ${{ secrets.FACTORY_PAT || github.token }}

# Makes an issue ready when the last of its blockers closes.
name: unblock-dependents

on:
  issues:
    types: [closed]
  workflow_dispatch:

permissions:
  contents: write # It deletes the locks of a closed issue, which are branches.
  issues: write
  pull-requests: read

concurrency:
  group: ratchet-unblock

jobs:
  unblock-dependents:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v4
        with:
          ref: "%{main}"
%{install}
      - run: ratchet deliver unblock
        env:
          GITHUB_TOKEN: ${{ secrets.FACTORY_PAT || github.token }}

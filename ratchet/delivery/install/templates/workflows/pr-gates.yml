# Runs the base branch's GATES.md on a pull request. That runs the pull request's code, so this
# workflow has no secret and cannot write.
name: pr-gates

on:
  pull_request:
  merge_group:
  # auto-merge starts it this way, because its own update of a branch starts no workflow.
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ratchet-pr-gates-${{ github.event.pull_request.number || github.ref }}
  cancel-in-progress: true

jobs:
  pr-gates:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      # The base comes first, so that a source inside the repo is not the pull request's copy.
      - uses: actions/checkout@v4
        with:
          ref: ${{ github.event.pull_request.base.sha || '%{main}' }}
          persist-credentials: false
%{install}
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          persist-credentials: false
      - run: ratchet gates --base "refs/remotes/origin/${GITHUB_BASE_REF:-%{main}}"

# Tags and releases %{main}, when started by hand and the variable RATCHET_RELEASE is true.
name: release

on:
  workflow_dispatch:
    inputs:
      bump:
        description: The part of the version to raise
        type: choice
        options: [patch, minor, major]
        default: patch

permissions:
  checks: read
  contents: write
  pull-requests: read
  statuses: read

concurrency:
  group: ratchet-release

jobs:
  release:
    if: vars.RATCHET_RELEASE == 'true'
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
        with:
          ref: "%{main}"
          fetch-depth: 0
%{install}
      - run: ratchet deliver release --bump "$BUMP"
        env:
          BUMP: ${{ inputs.bump }}
          GITHUB_TOKEN: ${{ secrets.FACTORY_PAT || github.token }}
          # A fine-grained FACTORY_PAT cannot read checks.
          RATCHET_CHECKS_TOKEN: ${{ github.token }}
          RATCHET_DEPLOY: ${{ vars.RATCHET_DEPLOY }}
          RATCHET_DEPLOY_COMMAND: ${{ vars.RATCHET_DEPLOY_COMMAND }}

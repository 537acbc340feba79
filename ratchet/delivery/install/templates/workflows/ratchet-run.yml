# When the variable RATCHET_AUTO is true, one agent takes the top item to a pull request after each
# merge. The agent can use every secret named here.
name: ratchet-run

on:
  pull_request:
    types: [closed]
    branches: ["%{main}"]
  workflow_dispatch:

permissions:
  actions: read
  checks: read
  contents: write
  issues: write
  pull-requests: write
  statuses: read

jobs:
  ratchet-run:
    # A fork's run would have no secrets.
    if: >-
      vars.RATCHET_AUTO == 'true' && (github.event_name == 'workflow_dispatch' ||
      (github.event.pull_request.merged &&
      github.event.pull_request.head.repo.full_name == github.repository))
    runs-on: ubuntu-latest
    timeout-minutes: 90
    # On the job, so that a run which is skipped cannot displace one that waits.
    concurrency:
      group: ratchet-run
    steps:
      - uses: actions/checkout@v4
        with:
          ref: "%{main}"
          fetch-depth: 0
          token: ${{ secrets.FACTORY_PAT || github.token }}
%{install}
      - name: Install the agent
        env:
          AGENT: ${{ vars.RATCHET_AGENT_PACKAGE || '@anthropic-ai/claude-code' }}
        run: |
          npm install --global "$AGENT"
          git config --global user.name "github-actions[bot]"
          git config --global user.email "41898282+github-actions[bot]@users.noreply.github.com"
      - name: Put the agent under the guard
        run: |
          ratchet install claude
          ratchet install codex
      - run: ratchet herd init --unattended
      - run: ratchet herd run --once --max 1
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
          CODEX_API_KEY: ${{ secrets.CODEX_API_KEY }}
          GITHUB_TOKEN: ${{ secrets.FACTORY_PAT || github.token }}
          # A fine-grained FACTORY_PAT cannot read checks.
          RATCHET_CHECKS_TOKEN: ${{ github.token }}

name: check

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        python: ["3.11", "3.13"]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      # The host tests cut the client off from the network with a namespace, which Ubuntu restricts.
      - run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/run

  # The rest of the suite leans on Linux: /proc, network namespaces, bash 5 and the GNU tools.
  macos:
    runs-on: macos-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - run: python -m venv .venv
      - run: .venv/bin/python -m pip install --require-hashes -r requirements/dev.txt
      - run: >-
          .venv/bin/python -m pytest -q -n auto
          tests/config tests/shell/test_options.py tests/guard/test_roles.py
          tests/hook/test_guarding.py tests/hook/test_stop.py
          tests/board/test_tasks.py tests/board/test_moves.py tests/board/test_done.py
          tests/store/test_log.py tests/store/test_migrate.py tests/test_lock.py

  windows:
    runs-on: windows-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: python -m pip install --require-hashes -r requirements/dev.txt
      - run: python -m pytest -q --confcutdir=tests/windows/native tests/windows/native
      - name: Run ratchet from Windows PowerShell 5.1, through Git Bash
        shell: powershell
        env:
          RATCHET_PYTHON: python
        run: bin/ratchet.ps1 --version

"""What work cost in tokens: the hosts' transcripts, joined with the board's events.

`sources` chooses transcripts. `scan` reads Claude Code's and `rollouts` reads Codex's, each on from
a bookmark. `rollup` keeps their responses in the log, and `tally` counts each of them once.
`timeline` says who held what, `ledger` joins it with the tally, and `reports` and `costs` sum the
ledger. `unattended` adds the loops and the herd, and `spend` is the sum that all of them share.
"""

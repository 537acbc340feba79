"""What work cost in tokens: the host's transcripts, joined with the board's events.

`records` decodes lines, `scan` finds one file's responses, and `tally` counts each of them once.
`timeline` says who held what, `ledger` joins it with the tally, and `reports` sums the ledger.
`rollouts` reads Codex's transcripts, and `spend` is the sum that the loops and the herd share.
"""

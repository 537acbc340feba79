"""What work cost in tokens: the host's transcripts, joined with the board's events.

`records` decodes lines, `responses` counts each response once, `timeline` says who held what,
`ledger` joins the two, and `reports` sums the ledger.
"""

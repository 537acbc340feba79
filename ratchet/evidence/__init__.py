"""Evidence for open-ended work: records, the gates on keeping and closing, scores and the receipt.

A record is a dict with the keys of its JSON. Besides its own fields, each has `id`, `at`,
`updatedAt`, and the `session`, `agent` and held `task` that first wrote it.

| Collection   | Fields                                                                           |
|--------------|----------------------------------------------------------------------------------|
| state        | one record: see `ledger.Ledger.state`                                            |
| decisions    | choice, rejected, tripwire                                                       |
| touchedFiles | path                                                                             |
| history      | event, note                                                                      |
| assumptions  | text, killTest, status, evidence                                                 |
| openLoops    | text, status, evidence, owner, revisitTrigger                                    |
| artifacts    | kind, title, path, status, holes, revises, rev, hash; once closed, closedHash,   |
|              | closedIn, mainHash (the main checkout's copy then), waivedHoles, owner and       |
|              | reason; once retracted, reason and supersededBy                                  |
| defects      | severity, summary, artifact, feature, repro, status, log; once ended, evidence,  |
|              | proof (`executed` or `asserted`), run, owner, reason or supersededBy             |
| features     | name, area, workflow, routes, status                                             |
| tests        | feature, name, kind, status, lastRun                                             |
| runs         | command, exitCode, timedOut, tail, target, artifactId, rev, hash, status         |
|              | (`pass`, `fail` or `void`)                                                       |
| verdicts     | those of `inputs.VerdictInput`, with mode, artifactId, rev, hash, runs (the ids  |
|              | that proved it) and proof (`executed`, `asserted` or None); status repeats       |
|              | verdict                                                                          |
| operations   | an MCP write, for replay                                                         |
"""

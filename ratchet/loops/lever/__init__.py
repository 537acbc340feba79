"""The lever: one file climbs a score, and only a proven gain moves the watermark.

A run's attempts add `content` (the file's hash), `previous`, `watermark`, `noisy` and
`incumbent_samples` to the engine's keys. Its notes are `baseline`, `checkout`, `settled` and
`learnings`. `history` folds all of these, and `exports` writes the lever's folder from the fold.
"""

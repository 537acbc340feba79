"""Torque: the loop that improves a codebase, judged by its tests and its scan.

A run (`runs.Run`, with `loop` "torque" and the target's name as `name`) holds:

settings  path, description, agent, model, clicks, test_command (None in harden mode without one),
          modes (of swarm, adversarial, harden), focuses, require_gain, dry_run,
          destination (branch, checkout, patch or nowhere), branch (None if there is none),
          base and started_on (the commit and the branch that it started from), process,
          score and scan (the scan's JSON) before the first click
attempts  the engine's keys, with score_before, findings_before and, once the scan has judged,
          score_after and findings_after (counts). A kept one also has fixed (a count of findings)
          and scan (the scan's JSON). Where they apply: focus, red_team (its verdict), test_command
          (as detected after a harden click).
result    scan (the scan's JSON after the last kept click), seconds, patch (a path, or None).
          It is empty after a crash: then the last kept attempt's scan is the latest.

A scan in an event keeps only its first findings. `finding_count` says how many there were.
"""

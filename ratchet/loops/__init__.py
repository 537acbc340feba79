"""Loops that keep only proven improvement.

There is one `engine`: an agent proposes in a `scratch` worktree, `judges` rule, and one event in
`runs` records the result. Each loop tells it what to do, as a subclass of `base.Loop`.
"""

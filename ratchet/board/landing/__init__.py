"""Landing: merge work onto its base branch, and move that branch only if the result is green.

`merging.merge` does that for any commit, and `tasks.land` takes a task all the way to done.
"""

"""A torque run's report: one `summary` of its events, set as Markdown and as a PDF.

Only `pdf`, `charts` and `fonts` need the `pdf` extra.
"""

"""Plan files, and the work items that they compile to."""

FOLDER = "plan"
ARCHIVE = "plan/done"

"""With `--review`, having a submission reviewed and recording the verdict."""

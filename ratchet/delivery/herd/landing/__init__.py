"""With `--review`, merging an approved change in a process of its own."""

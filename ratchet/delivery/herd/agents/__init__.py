"""What workers and reviewers share: choosing an adapter, starting it, and reading its log."""

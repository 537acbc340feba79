"""GitHub's REST API and the `origin` remote, for delivery and for loops."""

"""The web pages, which only `ratchet ui` loads."""

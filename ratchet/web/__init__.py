"""The browser face, which only `ratchet ui` loads."""

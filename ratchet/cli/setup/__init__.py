"""The commands that set ratchet up and look after it."""

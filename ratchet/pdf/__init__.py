"""A local PDF's text, saved to a file that an agent can search in place of reading it whole."""

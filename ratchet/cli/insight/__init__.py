"""The commands that describe a repo, its costs and its PDFs."""

"""The repo map: a page that tells a newcomer where things are, made without a model."""

FOLDER = ".ratchet"
MAP = f"{FOLDER}/map.md"
NOTES = f"{FOLDER}/map.notes"
ARCHITECTURE = "memory/ARCHITECTURE.md"

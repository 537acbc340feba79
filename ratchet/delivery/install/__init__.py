"""Put delivery's manuals, skills and workflows into a repo, refresh them, and take them out."""

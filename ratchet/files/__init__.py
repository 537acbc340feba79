"""Users' files: reading them as people save them, and changing them without losing anything."""

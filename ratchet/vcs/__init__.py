"""Git: which checkout a path is in, questions and verbs for git, and the hash of a working tree."""

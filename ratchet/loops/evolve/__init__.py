"""The evolve loop: one file, changed a step at a time under evidence's own gates."""

"""Conditions that a `program` rule names in `check`. Each module has `holds(command)`."""

"""The checks that a change must pass, as `GATES.md` lists them."""

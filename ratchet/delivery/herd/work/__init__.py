"""Getting an item submitted: starting its workers, and deciding what follows each of them."""

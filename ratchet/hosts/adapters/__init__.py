"""One module for each host, named after it. Its `ADAPTER` is a subclass of `Adapter`."""

"""Getting ratchet going: opting a repo in, wiring a host, linking the command, the demo."""

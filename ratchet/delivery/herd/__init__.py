"""The herd: headless agents, one to an item, started and looked after by one process."""

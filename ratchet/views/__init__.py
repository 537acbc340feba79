"""Typed read models that the command line, the MCP server and the web pages share.

A view gathers what one screen shows and gives its JSON. It writes nothing, and it leaves the
wording to its caller.
"""

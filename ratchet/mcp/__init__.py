"""The MCP server: a face on the board and the evidence. Only `server` imports the SDK."""

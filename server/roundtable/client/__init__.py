"""What the command line and MCP ask of a council, in this process or on a server."""

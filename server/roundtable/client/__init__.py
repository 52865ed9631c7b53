"""What the command line, MCP and Python ask of a council, in this process or on a server."""

"""A Model Context Protocol server over the public API. docs/agents.md is its description."""

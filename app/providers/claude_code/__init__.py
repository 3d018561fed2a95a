"""The real Claude Code CLI: its program, its process in a sandbox, and the door to its model."""

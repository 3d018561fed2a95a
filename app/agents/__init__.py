"""Agents: what acts in a sandbox on a model's behalf. Each is one module, listed in `table`."""

"""The registry, proxy and certificate settings of the user's own tools, one module a language."""

"""Providers: one module for each model API, listed in `table`, and all that calls them."""

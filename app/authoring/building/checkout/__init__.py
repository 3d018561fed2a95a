"""A repository as a layer holds it: its history, its files, its submodules."""

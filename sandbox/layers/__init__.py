"""Layers: the large, read-only parts of a world, built once and named by digest."""

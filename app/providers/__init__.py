"""Models: their names, their providers and what each failure means."""

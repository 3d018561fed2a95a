"""Putting files back as the task began, so that a script runs the tests that it was given."""

"""`build`: making layers of a world's recipe."""

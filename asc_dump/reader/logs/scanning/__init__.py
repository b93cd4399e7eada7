"""Tools that treat a whole window of text at once, and know nothing of what its lines mean."""

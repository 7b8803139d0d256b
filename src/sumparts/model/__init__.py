"""A finished model: its folder, and the look-ups that answer from it."""

"""The model: its folder, how it is built, and how it answers."""

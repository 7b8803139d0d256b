"""The compiled inner loops. A kernel takes arrays and a seed, and does no I/O."""

"""A model's folder: the pipeline that fills it, and the look-ups that answer from it."""

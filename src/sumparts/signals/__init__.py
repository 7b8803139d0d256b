"""Evidence about a phrase, one module for each kind."""

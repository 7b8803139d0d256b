"""Hyponym-hypernym pairs: finding, weighting and selecting them."""

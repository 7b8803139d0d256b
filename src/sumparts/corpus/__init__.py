"""A corpus as shards of token ids: written once, read by every later stage."""

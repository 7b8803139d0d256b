"""A model's phrases in the formats of translation, search and editing tools."""

"""File formats: bytes in, records out, and back."""

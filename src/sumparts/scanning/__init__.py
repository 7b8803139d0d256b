"""Finding phrases in documents, and judging each use."""

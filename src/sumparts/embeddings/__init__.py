"""Trainers of Euclidean and hyperbolic vectors."""

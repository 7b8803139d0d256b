"""Collecting judgements: review decisions, rating projects, agreement and what to label next."""

"""Scores with no model: a Hugging Face encoder reads each phrase in its example sentences."""

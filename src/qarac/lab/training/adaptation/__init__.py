"""Tunes an index's encoder to its own documents, on questions that a small model writes."""

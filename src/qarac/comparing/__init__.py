"""Comparing two editions of a document, or of a folder, word by word."""

"""Reads a question, and links its words to a table's columns and values."""

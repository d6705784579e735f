"""Conclusions from two statements."""

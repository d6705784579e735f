"""Builds an index from folders, and keeps it up to date as their files change."""

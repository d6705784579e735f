"""Hybrid retrieval: keywords and vectors under one score."""

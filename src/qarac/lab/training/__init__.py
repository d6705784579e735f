"""Corpora, recipes and the one training loop. Only the loop and its tasks need torch."""

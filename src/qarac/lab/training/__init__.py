"""Recipes, the training loop, and the tasks that it trains. Only the loop and its tasks need torch."""

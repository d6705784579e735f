"""Review: a grid with a row for each document and a column for each question."""

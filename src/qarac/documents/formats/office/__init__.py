"""The parts that the readers of word-processor files and slide decks are made of."""

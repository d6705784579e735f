"""Tables with typed cells, loaded into SQLite."""

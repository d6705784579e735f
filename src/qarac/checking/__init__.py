"""Whether statements agree: `check`, `conflicts`, and the judge that both use."""

"""Generated instructions with known spans, and commands for generated screens."""

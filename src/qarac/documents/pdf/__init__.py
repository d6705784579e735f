"""A PDF holds only positioned glyphs. These modules recover its lines, tables and paragraphs."""

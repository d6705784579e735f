"""Serves an index to other programs: a REST API with a web page, and the Model Context Protocol."""

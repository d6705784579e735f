"""One module a format. Each has a function from a file's bytes to its `Document`."""

"""One module for each format, with a function that turns a file's bytes into a `Document`."""

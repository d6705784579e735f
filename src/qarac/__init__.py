"""Answers from your own documents, with the evidence quoted."""

"""`ask`: read the best passages, and answer or decline."""

"""Coreference: what he, she, it and they refer to."""

"""Labelled pairs of evidence and claims, which train the verifier."""

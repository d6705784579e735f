"""Reads LaTeX. The file's own simple macros are expanded, and no other file is opened."""

from qarac.documents.formats.latex.structure import read

__all__ = ["read"]

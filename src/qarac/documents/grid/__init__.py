"""Finds the tables in a grid of cells, with their titles, headers and rows, for every format."""

from qarac.documents.grid.records import Note, Record
from qarac.documents.grid.rows import GridRow
from qarac.documents.grid.tables import FoundTable, interpret
from qarac.documents.grid.titles import unit_in

__all__ = ["FoundTable", "GridRow", "Note", "Record", "interpret", "unit_in"]

"""Cross-tabulations, such as financial statements: tables whose figures have a row's name and a column's."""

"""Somebody else's table, from an array or a file, checked against the world that it is for."""

from tui_rl.exporting.reading.contents import TableSource
from tui_rl.exporting.reading.table import Table, check_arrangement, read_table

__all__ = ["Table", "TableSource", "check_arrangement", "read_table"]

"""Rows of a decision process below `[transitions]`."""

from tui_rl.maps.dialects.document import Document
from tui_rl.maps.model import Map
from tui_rl.maps.processes.reading import read_spaced, with_drawn_picture, without_picture


def read(file: Document) -> Map:
    rows, picture = without_picture(file.exact_body)
    return with_drawn_picture(read_spaced(file.header, rows), file.source, picture)

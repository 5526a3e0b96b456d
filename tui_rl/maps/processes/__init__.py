"""Decision processes that are given row by row: numbering, checking, and our own format."""

"""Each module here reads one format, and its name is the value for `--format`.

A module has `recognises(source: Source) -> bool` and `read(source: Source) -> Iterable[Dialogue]`. A table
format lists its header names in `COLUMNS`. Formats are tried by `ORDER`, 50 unless stated, so the general
ones state a later place. Every module is imported on the first read: import extras inside functions.
"""

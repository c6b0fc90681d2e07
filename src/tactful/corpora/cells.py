"""Numbers in the cells of a table, which a spreadsheet may have saved as `3.0` or `3,0`."""

import re
from typing import Any

from tactful.errors import InputError


def whole_number(row: dict[str, Any], column: str, where: str) -> int:
    if found := re.fullmatch(r"(\d{1,9})(?:[.,]0*)?", str(row[column]).strip()):
        return int(found[1])
    raise InputError(f"{where}: {column} must be a whole number, not {str(row[column])[:40]!r}.")

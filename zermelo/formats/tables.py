"""Rows of CSV, as spreadsheets save them: parted by commas, semicolons, tabs or bars."""

import csv
import re

from zermelo.formats.limits import MAX_RECORD_CHARACTERS

DELIMITERS = ",;\t|"
PLACEMENT = re.compile(r"(?:\w+/){5}")


def cells_of(line: str) -> list[str]:
    """Each row is split by itself, so that a stray quote cannot swallow the rows after it."""
    row = line[:MAX_RECORD_CHARACTERS]
    delimiter = max(DELIMITERS, key=re.sub(r'"[^"]*"', "", row).count)
    return [cell.strip() for cell in next(csv.reader([row], delimiter=delimiter, skipinitialspace=True))]


def headings(cells: list[str]) -> list[str]:
    """The cells as names of columns, whatever their case and spacing."""
    return [re.sub(r"[\W_]", "", cell).lower() for cell in cells]
